"""A throwaway server, sample mail and a pretend user, for `imapsort demo`."""
