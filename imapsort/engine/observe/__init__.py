"""The first step of a pass: finds what has appeared on the server, and changes nothing there.

survey           the step as a whole, and the order in which folders are read
changed_folders  finds the folders that changed, and makes a `listing` of what is new in each
sightings        chooses which listed mail to `download`, by `sampling` where there is too much
copies           asks whether known copies of a message are still there
"""
