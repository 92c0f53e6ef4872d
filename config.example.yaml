# `imapsort setup` writes a config for you. Only name, host and username are required.
# docs/reference.md describes every key.

# database: state.sqlite3     # default: your data folder
classifier: default           # or multinomial, laplace, spamicity
caution: balanced             # or careful, eager

allow: [school.example]       # never junked: addresses, or domains with their subdomains
block: [ads@shop.example]     # always junked

# These are off unless set. Here they hold for every account; an account may set its own.
unsure: Unsure                # close calls go to this folder, not to Junk
digest: daily                 # or weekly: a summary in INBOX
# digest_at: "07:00"          # the local time from which the digest is due
# mailings: Newsletters       # new offers and newsletters go to this folder
# mode: shadow                # move nothing, and log what would have been moved
# mark_read: true             # mark what is junked as read
# contacts: ~/contacts.vcf    # a vCard or CSV file, or a folder; these people are protected
# rescue: true                # take good mail out of the provider's Junk
# file_into: [Receipts]       # file new mail as you have been filing it

# Commands that tell you when sorting stops. They hold for the whole config.
# notify: echo "$IMAPSORT_REASON" | mail -s "$IMAPSORT_ACCOUNT $IMAPSORT_EVENT" me@example.org
# heartbeat: curl -fsS https://monitor.example/ping   # runs only while all accounts are well

accounts:
  - name: home
    host: imap.example.org
    username: me@example.org
    share: personal           # accounts with the same name here learn from each other
    # With no password key, run `imapsort login` to store one.

  - name: work
    host: mail.example.com
    port: 143
    security: starttls        # or tls; certificates are always verified
    ca_file: company-ca.pem   # a private CA, or a self-signed certificate
    username: me
    password_command: pass show mail/work   # or password_env, password_file
    junk: Spam                # default: discovered
    ignore: [Alerts]          # never learned from
    digest: off               # in spite of the top level

  - name: outlook
    host: outlook.office365.com
    username: me@example.net
    share: personal
    digest_to: home           # its digest, and word that it has stopped, go to that INBOX
    oauth:
      provider: microsoft     # or google
      client_id: 00000000-0000-0000-0000-000000000000
