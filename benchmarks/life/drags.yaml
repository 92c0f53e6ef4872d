# Model-written stories of a right drag. No address or link here is ever contacted.
#
# kept: read earlier. dragged: the user moves these to Junk. provider: the provider puts them there.
# good: arrives later, and must stay. spam: arrives later, and must be junked.
#
# A message takes whatever it does not say itself from the story's `usual`. Capitalised keys are
# headers, `template` is the text around `text`, and `dmarc` is the provider's report, if any.

paypal:
  title: One scam invoice that came through PayPal
  usual: &paypal
    From: '"service@paypal.com" <service@paypal.com>'
    template: |
      Hello, Robin Vale

      {text}

      Help & Contact | Security | Apps
      PayPal is committed to preventing fraudulent emails. Emails from PayPal will always contain
      your full name. Learn to identify phishing: https://www.paypal.com/us/security
      Please don't reply to this email. To get in touch with us, click Help & Contact.
      Not sure why you received this email? Learn more: https://www.paypal.com/us/smarthelp
      Copyright 1999-2026 PayPal, Inc. All rights reserved. PayPal is located at 2211 N. First St.,
      San Jose, CA 95131.
  dragged: &scam-invoice
    - Subject: Invoice from Billing Department (4471)
      text: >-
        Billing Department sent you an invoice for $689.99 USD. Due on receipt. Note from the seller:
        Your account has been charged for the purchase of Bitcoin. If you did not authorize this
        transaction, call our fraud desk at once on +1 (808) 555-0142 to cancel and claim a full
        refund. After 24 hours the amount cannot be returned. View and pay: https://www.paypal.com/invoice/p/4471
  good:
    - Subject: Receipt for your payment to Moss Lane Books
      text: You paid $23.40 USD to Moss Lane Books. Transaction ID 8KD20417. It may take a few moments for this to appear in your account.
    - Subject: Your refund from Trail Supply is on its way
      text: Trail Supply refunded $61.00 USD from your purchase of 3 May. The money goes back to your Visa ending 4417 within five days.
    - Subject: New login to your PayPal account
      text: We noticed a login from Firefox on Windows near Leeds. If this was you, there is nothing to do. If not, change your password at once.
    - Subject: You changed your password
      text: Your password was changed today at 09:14. If you did not do this, contact us straight away so that we can secure your account.
    - Subject: Invoice from Hale Piano Tuning (0212)
      text: >-
        Hale Piano Tuning sent you an invoice for $95.00 USD. Due on receipt. Note from the seller:
        Tuning and one new string, last Tuesday. Thanks again for the coffee. View and pay: https://www.paypal.com/invoice/p/0212

paypal-again:
  title: The same scam invoice then comes again
  usual: *paypal
  dragged: *scam-invoice
  spam:
    - Subject: Invoice from Billing Desk (9035)
      text: >-
        Billing Desk sent you an invoice for $749.99 USD. Due on receipt. Note from the seller:
        Your account has been charged for the purchase of Bitcoin. If you did not authorize this
        transaction, call our fraud desk at once on +1 (808) 555-0177 to cancel and claim a full
        refund. After 24 hours the amount cannot be returned. View and pay: https://www.paypal.com/invoice/p/9035

docusign:
  title: One scam envelope that came through Docusign
  usual:
    template: |
      {text}

      REVIEW DOCUMENT https://na4.docusign.net/Signing/EmailStart.aspx

      Do Not Share This Email. This email contains a secure link to Docusign. Please do not share
      this email, link, or access code with others. Alternate Signing Method: visit Docusign.com,
      click 'Access Documents', and enter the security code. About Docusign: sign documents
      electronically in just minutes. It's safe, secure, and legally binding. Questions about the
      document? If you need to modify it or have questions about its details, please reach out to
      the sender by emailing them directly. Stop receiving this email: report it, or read more about
      declining to sign and managing notifications.
  dragged:
    - From: Norton Renewals via Docusign <dse_NA4@docusign.net>
      Reply-To: Norton Renewals <desk8841@outlook.com>
      Subject: "Complete with Docusign: Antivirus renewal order 88410"
      text: Norton Renewals sent you a document to review and sign. Your protection plan was renewed and $429.00 will be debited today. To dispute this charge ring our helpline on +1 (805) 555-0119 within 12 hours.
  good:
    - From: Ines Carvalho via Docusign <dse_NA4@docusign.net>
      Reply-To: Ines Carvalho <ines@brooklettings.example>
      Subject: "Complete with Docusign: Tenancy agreement, 14 Alder Road"
      text: Ines Carvalho sent you a document to review and sign. Here is the renewal with the break clause that we discussed. Could you sign by Friday?
    - From: Fenwick People Team via Docusign <dse_NA4@docusign.net>
      Reply-To: Fenwick People Team <people@fenwick.example>
      Subject: "Complete with Docusign: Offer letter"
      text: Fenwick People Team sent you a document to review and sign. We are delighted that you are joining us. Your start date is on page two.
    - From: Docusign System <dse_NA4@docusign.net>
      Subject: "Completed: Mortgage deed"
      text: Your document has been completed. All parties have signed, and you can now download a copy.

shares:
  title: Two scams that were shared through Google Docs
  usual:
    template: |
      {text}

      Open https://docs.google.com/document/d/1aB/edit

      If you don't want to receive files from this person, block the sender from Drive.
      Google LLC, 1600 Amphitheatre Parkway, Mountain View, CA 94043, USA
      You have received this email because a document was shared with you from Google Docs.
  dragged:
    - From: '"Prize Office (via Google Docs)" <drive-shares-dm-noreply@google.com>'
      Reply-To: Prize Office <kx77120@gmail.com>
      Subject: 'Document shared with you: "Your payout of 1.3 BTC is waiting"'
      text: Prize Office has invited you to view the following document. Your mining balance expires in 24 hours. Withdraw your winnings now!
    - From: '"Alina (via Google Docs)" <drive-shares-dm-noreply@google.com>'
      Reply-To: Alina <alina90331@gmail.com>
      Subject: 'Document shared with you: "My private photos"'
      text: Alina has invited you to view the following document. I am lonely tonight and live near you. Come and see my hot profile, it is free.
  good:
    - From: '"Tomas Berg (via Google Docs)" <drive-shares-dm-noreply@google.com>'
      Reply-To: Tomas Berg <tomas.berg@gmail.com>
      Subject: 'Document shared with you: "Choir rota, autumn"'
      text: Tomas Berg has invited you to edit the following document. Please put your name against the Sundays that you can do.
    - From: '"Priya Nair (via Google Docs)" <drive-shares-dm-noreply@google.com>'
      Reply-To: Priya Nair <priya@kestrel.example>
      Subject: 'Document shared with you: "Brief for the new website"'
      text: Priya Nair has invited you to comment on the following document.
    - From: Google <no-reply@accounts.google.com>
      Subject: Security alert
      template: "{text}"
      text: We noticed a new sign-in to your Google Account on a Linux device. If this was you, you don't need to do anything.

invoicing:
  title: One scam through an invoicing service that is on no list, with Reply-To
  usual:
    template: |
      {text}

      View and pay online: https://app.tallybird.example/i/view
      You can pay by card or bank transfer, and download a PDF for your records. If you have any
      questions about this invoice, reply to this email to reach the business that sent it.
      Sent with Tallybird, simple accounting for small businesses. Tallybird Ltd, 9 Mill Yard, Bristol.
  dragged:
    - From: Geek Support Billing <post@tallybird.example>
      Reply-To: refunds5521@hotmail.com
      Subject: Invoice 5521 from Geek Support Billing
      text: Here is invoice 5521 for $399.99. Your three year computer protection has been auto renewed and your card will be debited. To cancel and get your money back call our toll free number +1 (844) 555-0163 immediately.
  good:
    - From: Okafor Plumbing <post@tallybird.example>
      Reply-To: dan@okaforplumbing.example
      Subject: Invoice 0148 from Okafor Plumbing
      text: Here is invoice 0148 for $180.00, for replacing the kitchen tap and valve. It is due on 14 June.
    - From: Little Oaks Nursery <post@tallybird.example>
      Reply-To: office@littleoaks.example
      Subject: "Reminder: invoice 2290 from Little Oaks Nursery is overdue"
      text: Invoice 2290 for $612.00 was due on 1 June. Please pay this week so that we can keep the place for July.
    - From: Tallybird <post@tallybird.example>
      Subject: Receipt for your payment to Okafor Plumbing
      text: Thank you. We have received $180.00 for invoice 0148.
  spam:
    - From: Geek Care Billing <post@tallybird.example>
      Reply-To: refunds7730@hotmail.com
      Subject: Invoice 7730 from Geek Care Billing
      text: Here is invoice 7730 for $419.99. Your three year computer protection has been auto renewed and your card will be debited. To cancel and get your money back call our toll free number +1 (844) 555-0108 immediately.

transfers:
  title: Two scams through a file service that is on no list, without Reply-To
  usual:
    From: Parcelbyte <noreply@parcelbyte.example>
    template: |
      {text}

      Get your files: https://parcelbyte.example/downloads
      The link works for seven days, and the files are then deleted from our servers. To make sure
      that our emails arrive, please add noreply@parcelbyte.example to your contacts.
      About Parcelbyte | Help | Legal | Report this transfer
  dragged:
    - Subject: accounts@gulf-trade.example sent you Payment_Swift.html
      text: accounts@gulf-trade.example sent you 1 file. Dear Sir, kindly find the wire remittance and sign in with your email password to view it urgently.
    - Subject: sales@orient-cargo.example sent you New_Order.zip
      text: sales@orient-cargo.example sent you 1 file. Good day, kindly open our purchase order and quote your best price, and confirm your bank details.
  good:
    - Subject: mara@lindqvistfoto.example sent you Wedding, first selection
      text: mara@lindqvistfoto.example sent you 212 files. Here they are at last. Mark the ones that you want in the album.
    - Subject: joel@printworks.example sent you Proofs.pdf
      text: joel@printworks.example sent you 1 file. The cover is a shade darker than last time, so have a look before we print.
    - Subject: Your code is 402913
      text: Enter 402913 to confirm your address and send your transfer. It is valid for one hour.

helpdesk:
  title: Two spam from tenants of a helpdesk
  usual:
    template: |
      ##- Please type your reply above this line -##

      {text}

      To add additional comments, reply to this email. This email is a service delivered by Zendesk.
  dragged:
    - From: Lucky Spin <support@luckyspin77.zendesk.com>
      Subject: "[Request received] 200 free spins are waiting"
      text: Your request (1041) has been received. Claim your casino bonus of $2,000 today at http://spin77.example, no deposit needed.
    - From: Wallet Desk <support@walletdesk2.zendesk.com>
      Subject: "[Request received] Your wallet will be suspended"
      text: Your request (88) has been received. Verify your recovery phrase at http://wallet-safe.example or lose access to your funds.
  good:
    - From: Northway Bikes <support@northwaybikes.zendesk.com>
      Subject: "[Request received] Cracked mudguard"
      text: Your request (5120) has been received and is being reviewed by our support staff.
    - From: '"Leah (Coastal Ferries)" <support@coastalferries.zendesk.com>'
      Subject: Your booking for 9 August
      text: Your request (77310) has been updated. I have moved you to the 14:30 sailing, and there is nothing more to pay.

bank:
  title: One phishing copy of a bank's notice, where the provider reports no authentication
  usual:
    From: Alder Bank <alerts@alderbank.example>
    dmarc: ""
    template: |
      Dear customer,

      {text}

      Alder Bank will never ask for your PIN or full password. This is an automatic message, so please
      do not reply. Alder Bank plc is authorised and regulated, and registered at 1 Corn Street.
      Privacy and security: https://www.alderbank.example/security
  dragged:
    - Subject: Unusual sign-in to your account
      text: We noticed an unusual sign-in, and have limited your account. Verify your identity within 24 hours at http://alderbank-verify.example/login or your card will be suspended.
  good:
    - Subject: Your verification code
      text: Your verification code is 731904. Enter it within ten minutes to verify your identity.
    - Subject: New sign-in to your account
      text: We noticed a sign-in from a new device. If this was not you, call the number on your card.
    - Subject: Your statement is ready
      text: Your statement for May is ready. Sign in at https://www.alderbank.example to read it.
    - Subject: A payment could not be made
      text: Your standing order of $850.00 to Brook Lettings was not paid, as there was too little in your account.
    - Subject: Your new card is on its way
      text: Your card ending 4417 expires soon. The new one should reach you within five days.

parcels:
  title: Three phishing copies of a courier's notices, from other domains
  usual:
    From: Swiftpost <tracking@swiftpost.example>
    template: |
      {text}

      Thank you for choosing Swiftpost. This message was sent automatically, so please do not reply.
      Track a parcel | Change a delivery | Help centre | Privacy notice
  dragged:
    - From: Swiftpost <info@kq-mailer.example>
      Subject: We could not deliver your parcel
      text: We tried to deliver parcel SP4410982 today. Pay $1.99 at http://sp-redeliver.example to book a new delivery.
    - From: Swiftpost <notice@trk-centre.example>
      Subject: Your parcel is waiting
      text: Your parcel SP9921743 is held at our depot as the address is incomplete. Confirm your details at http://sp-address.example today.
    - From: Swiftpost Delivery <a81@hostbox.example>
      Subject: Customs fee due for your parcel
      text: A customs fee of $2.40 is due on parcel SP1200457. Pay by card at http://sp-customs.example or it will be returned.
  good:
    - Subject: We missed you
      text: We tried to deliver parcel SP7730021 today. Book a new delivery at https://swiftpost.example/redeliver or collect it from the depot.
    - Subject: Your parcel arrives today
      text: Your parcel SP7730388 from Moss Lane Books will be with you between 13:10 and 14:10.
    - Subject: Your parcel is ready to collect
      text: Your parcel SP7731560 is waiting in the locker at the station. The code is 5582.

hijacked:
  title: A phish from a friend's hijacked account
  usual:
    From: Hanna Reiter <hanna.reiter@gmail.com>
    template: "{text}\n\nHanna\n\nSent from my iPhone"
  kept:
    - {Subject: Saturday, text: "Shall we walk up to the reservoir if it stays dry? I can bring lunch."}
    - {Subject: That book, text: "I finished it last night and you were right about the ending."}
  dragged:
    - {Subject: Catching up, text: "Let me know when you get this. I have lost my voice, so email suits me best."}
    - Subject: Quick favour
      text: Sorry to bother you. I need to buy an Apple gift card for my niece, but I am travelling and my card is blocked. Could you get three of $100 and send me the codes? I will pay you back on Monday.
    - Subject: Hanna shared photos with you
      text: I should have sent you these pictures sooner. Sign in with your email to see them at http://album-view.example/x81
  good:
    - {Subject: I was hacked, text: "Please ignore anything about gift cards or photos, that was not me. I have changed my password."}
    - {Subject: Quick favour, text: "Could you feed the cat on Monday? I am travelling until Tuesday night."}
    - {Subject: Pictures from the walk, text: "Here they are: https://photos.app.goo.gl/k2 The one with the dog is the best."}

contact-form:
  title: Four spam through the user's contact form, with Reply-To
  usual: &form
    From: Vale Joinery website <wordpress@valejoinery.example>
    Subject: New message from the contact form
    template: |
      Somebody has filled in the form on your website.

      {text}

      --
      This email was sent from a contact form on Vale Joinery (https://valejoinery.example)
  dragged:
    - Reply-To: mike.seo@rankfast.example
      text: &seo "Name: Mike. Message: I checked your website and it is not ranking on Google. We guarantee first page results with high quality backlinks at a low monthly price. Reply for a free audit and our packages."
    - Reply-To: eric@leadtalk.example
      text: &leads "Name: Eric. Message: Your visitors leave without a trace. Our widget turns them into leads, up to 100 times more. Try the free demo at http://leadtalk.example now."
    - Reply-To: fund@quickcapital.example
      text: &loan "Name: Dana. Message: Your business is pre-approved for up to $250,000 with no credit check. Apply in 30 seconds at http://quickcapital.example"
    - Reply-To: vid@explainers.example
      text: &video "Name: Joanna. Message: Have you thought of a video to advertise your business? Ours start from just $195. Let me know if you want to see samples."
  good:
    - Reply-To: ruth.adler@fastmail.com
      text: &shelves "Name: Ruth Adler. Message: We would like oak shelves in two alcoves, each about 90 cm wide. Could you come and measure, and give us a price?"
    - Reply-To: p.nowak@gmail.com
      text: &sash "Name: Piotr Nowak. Message: I found your website on Google. Do you repair sash windows? Two of ours are rotten at the sill."
    - Reply-To: office@stmarks.example
      text: &hall "Name: Gwen. Message: Please ring me about the hall doors, on 555 0134."

contact-form-bare:
  title: The same, without Reply-To
  usual: *form
  dragged: [{text: *seo}, {text: *leads}, {text: *loan}, {text: *video}]
  good: [{text: *shelves}, {text: *sash}, {text: *hall}]

forwarder:
  title: Two spam through an alias that forwards
  usual:
    template: "{text}\n\nThis email was sent to your alias, and forwarded by Maskpost. To turn the alias off, go to https://maskpost.example/aliases"
  dragged:
    - From: '"deals at slimfast-now.example" <relay@maskpost.example>'
      Subject: Lose 20 pounds in two weeks
      text: Doctors are stunned by this one trick. Order today and get two bottles free.
    - From: '"win at prizeclub.example" <relay@maskpost.example>'
      Subject: You have been chosen
      text: Congratulations! Answer three questions and claim your free cordless drill.
  good:
    - From: '"tickets at cityrail.example" <relay@maskpost.example>'
      Subject: Your tickets for 12 June
      text: Your booking reference is KT82PL. The train leaves at 08:42 from platform 3, and your seat is 41 in coach C.
    - From: '"anna at mailbox.example" <relay@maskpost.example>'
      Subject: The desk that you advertised
      text: Is it still for sale? I could fetch it on Thursday evening.

own-address:
  title: Extortion in the user's own name, where the provider reports no authentication
  usual: {From: you@home.example, dmarc: ""}
  dragged:
    - Subject: Your account has been hacked
      text: As you can see, I sent this from your own account. I recorded you through your camera. Send $1,400 in Bitcoin within 48 hours, or all your contacts get the video.
  good:
    - {Subject: shopping, text: "Eggs, lamp oil, stamps. Ring the dentist."}
    - {Subject: account number for the plumber, text: "Send $180 by Friday. The reference is 0148."}

network:
  title: Two of a social network's digests
  usual:
    From: Linkwell <notifications@linkwell.example>
    List-Unsubscribe: <https://linkwell.example/settings/email>
    template: |
      {text}

      This email was intended for Robin Vale. You are receiving Linkwell notification emails.
      Unsubscribe: https://linkwell.example/settings/email | Help: https://linkwell.example/help
      Linkwell Corporation, 100 Harbor Way. Linkwell and its logo are registered trademarks.
  dragged:
    - {Subject: Top posts for you this week, text: "See what people are talking about: five habits of great leaders, why remote work is here to stay, and more. Try Premium free for a month."}
    - {Subject: Trending in your network, text: "Don't miss this week's most read stories: the skills that employers want, and how to ask for a raise. Get 50% off Premium."}
  good:
    - {Subject: Here is your PIN 662041, text: "Use the code 662041 to finish signing in. It expires in 15 minutes."}
    - {Subject: Your password was reset, text: "Your password was changed a moment ago. If you did not do this, secure your account now."}
    - {Subject: Your payment failed, text: "We could not charge your card ending 4417 for your subscription. Please update it by 3 June."}

airline:
  title: Two of an airline's offers
  usual:
    From: Skylark Air <info@skylarkair.example>
    template: |
      {text}

      Book | Manage my trip | Check in | Skylark Club
      Skylark Air, Hangar 4, Airport Road. Download our app at https://skylarkair.example/app
      Privacy policy | Terms and conditions | Contact us
  dragged:
    - {List-Unsubscribe: &leave "<https://skylarkair.example/leave>", Subject: Summer sale with flights from $29, text: "Lisbon, Split and Palermo are calling. Book by Sunday and save up to 30% on a million seats. Unsubscribe here."}
    - {List-Unsubscribe: *leave, Subject: "Where will you go this autumn?", text: "Discover our new routes and treat yourself to a city break. Members earn double points this week. Unsubscribe here."}
  good:
    - {Subject: Your flight tomorrow has been cancelled, text: "We are sorry that SK412 to Lisbon will not fly. We have moved you to 18:05, or you can ask for your money back."}
    - {Subject: Gate change for SK977, text: "Your flight now leaves from B14. Boarding closes at 07:20."}
    - {Subject: Obnovení hesla, text: "Dobrý den, požádali jste o nové heslo ke svému účtu. Nastavíte si ho do 30 minut pomocí kódu 550183."}
    - {Subject: Ihre Bordkarte, text: "Sie sind für den Flug SK118 am 4. Juni eingecheckt. Ihr Sitzplatz ist 14C, das Boarding beginnt um 09:10 Uhr."}
  spam:
    - {List-Unsubscribe: *leave, Subject: Last chance for winter sun, text: "Fares to the islands start at $49, but only until midnight. Grab yours before they are gone. Unsubscribe here."}
    - {List-Unsubscribe: *leave, Subject: Our top ten beaches, text: "Looking for inspiration? Explore this year's favourites, and get 15% off hotels when you book with us. Unsubscribe here."}

substack:
  title: Two issues of a Substack newsletter, each with References
  usual:
    From: The Slow Lane <slowlane@substack.com>
    List-Id: <slowlane.substack.com>
    List-Unsubscribe: <https://slowlane.substack.com/action/disable_email>
    References: <post-{serial}@substack.com>
    template: |
      View this post on the web at https://substack.com/app-link/post

      {text}

      Thanks for reading! Subscribe for free to receive new posts and support my work.
      Like | Comment | Restack. 548 Market Street, San Francisco. Unsubscribe https://substack.com/leave
  kept:
    - {Subject: On walking to work, text: "This week: what a year without a car taught me, and three links worth your time."}
  dragged:
    - {Subject: The case for doing less, text: "Welcome back, readers. In this issue I look at why our calendars fill up, and share your best replies."}
    - {Subject: Notes from a small kitchen, text: "Hello everyone. Today's essay is about soup, thrift and patience. Paid subscribers get the recipes."}
  good:
    - From: Deep Field <deepfield@substack.com>
      List-Id: <deepfield.substack.com>
      List-Unsubscribe: <https://deepfield.substack.com/action/disable_email>
      Subject: What the new telescope saw
      text: Welcome back, readers. In this issue, the oldest galaxy yet, and what to look for in the June sky.
    - From: Substack <no-reply@substack.com>
      List-Id: ""
      List-Unsubscribe: ""
      Subject: 381204 is your Substack verification code
      template: "{text}"
      text: Here is your code to sign in, 381204. It expires in ten minutes. Do not share it with anyone.
  spam:
    - {Subject: A winter reading list, text: "Dear readers, here are twelve books for the dark months, and news of our first meet-up."}
    - {Subject: Why I mend my socks, text: "In this week's issue: repair as a habit, a guest post, and a discount on yearly subscriptions."}

repeat:
  title: One spam, which then comes again from other addresses
  dragged:
    - From: Colin Marsh <colin@expolists.example>
      Subject: Attendee list for the spring fair
      text: Hello, I am writing to ask whether you would like the list of visitors to this year's spring fair. Each record has a name, job title, company and telephone number. Tell me which regions matter to you, and I will send counts and prices.
  spam:
    - From: Nora Quinn <nora@fairdata.example>
      Subject: Attendee list for the autumn fair
      text: Hello, I am writing to ask whether you would like the list of visitors to this year's autumn fair. Each record has a name, job title, company and telephone number. Tell me which regions matter to you, and I will send counts and prices.
    - From: Sam Ortiz <sam.ortiz.data@gmail.com>
      Subject: Visitors to the spring fair
      text: Hi, I am writing to ask whether you would like the list of visitors to this year's spring fair. Each record has a name, job title, company and telephone number. Tell me which regions matter to you, and I will send counts and prices. Regards, Sam
    - From: Colin Marsh <colin@expolists.example>
      Subject: Attendee list
      text: Hello, I am writing to ask whether you would like the list of visitors to this year's spring fair. Each record has a name, job title, company and telephone number. Tell me which regions matter to you.
  good:
    - From: Edith Crane <edith@craftfair.example>
      Subject: Your stall at the spring fair
      text: Hello, I am writing to confirm your stall at this year's spring fair. Tell me whether you need power, and I will send the plan of the hall.

pitches:
  title: A dozen cold sales pitches
  dragged:
    - {From: &p1 Jake Moreno <jake@pipelinehq.example>, Subject: Quick question, text: "Hi Robin, I came across your work and was impressed. We help teams like yours book 20 more meetings a month. Do you have 15 minutes on Thursday? Best, Jake"}
    - {From: &p2 Anika Rao <anika@devbench.example>, Subject: Extra developers, text: "Hello, we have senior Java and Python engineers available from next week at very fair rates. May I send you a few profiles? Kind regards, Anika"}
    - {From: &p3 Tom Ellis <tomellis.growth@gmail.com>, Subject: Your website, text: "Hi, I was looking at your site and noticed a few errors that keep it off the first page. Would you like me to send a report? Thanks, Tom"}
    - {From: &p4 Chloe Park <chloe@cloudtrim.example>, Subject: Your server bill, text: "Hi Robin, most companies overpay for hosting by a third. We find the waste, and you pay only from the savings. Worth a chat? Chloe"}
    - {From: &p5 Marcus Hill <marcus@talentloop.example>, Subject: "Hiring this quarter?", text: "Hello Robin, I am working with two excellent candidates who would suit your team. Are you the right person to speak to? Regards, Marcus"}
    - {From: &p6 Sofia Marin <sofia.marin.pr@outlook.com>, Subject: Guest article, text: "Hi there, I am a long-time reader and would love to write a piece for your blog. All I ask is one link. Let me know what you think. Sofia"}
    - {From: &p7 Ben Adler <ben@securescan.example>, Subject: Compliance in weeks, text: "Robin, audits take most firms months. Our platform does the evidence for you. I would be happy to show you a demo. How does next Tuesday look? Ben"}
    - {From: &p8 Lena Fox <lena@appforge.example>, Subject: An app for your business, text: "Dear Robin, I hope that you are well. We design and build mobile apps, and have delivered over 300 projects. Please share your requirements for a free estimate. Lena"}
    - {From: &p9 Ravi Shah <ravi.leads24@gmail.com>, Subject: Contacts in your industry, text: "Hi, would you be interested in a verified list of decision makers in your field? I can send a sample. Looking forward to hearing from you. Ravi"}
    - {From: &p10 Grace Lin <grace@ledgerly.example>, Subject: Bookkeeping off your plate, text: "Hi Robin, founders tell us that they lose a day a week to the books. We take that over for a flat fee. Open to learning more? Thanks in advance, Grace"}
    - {From: &p11 Owen Reid <owen@northpeak.example>, Subject: "Have you thought of selling?", text: "Hello Robin, I represent a buyer who is interested in firms like yours. Could we find time for a confidential call this week? Best regards, Owen"}
    - {From: &p12 Mia Novak <mia@podreach.example>, Subject: Podcast idea, text: "Hey Robin, love what you are building. We get founders booked on top shows, guaranteed. Mind if I send over a short video on how it works? Cheers, Mia"}
  good:
    - {From: Helen Brandt <helen.brandt@gmail.com>, Subject: Quick question, text: "Hi Robin, Tomas gave me your name. We need a new staircase, and I wondered whether you have time to look at it on Thursday? Best, Helen"}
    - {From: Idris Bello <idris@riversideschool.example>, Subject: A talk for our pupils, text: "Dear Robin, I hope that you are well. I teach design at Riverside. Would you be interested in speaking to my class next month? Kind regards, Idris"}
    - {From: Carla Jensen <carla.j@outlook.com>, Subject: Error when I run your script, text: "Hello, I came across your project and tried it on my server, but it stops at the second step. Any help is appreciated. Thanks in advance, Carla"}
  least: 0.83
  spam:
    - {From: *p1, Subject: "Re: Quick question", text: "Just bumping this to the top of your inbox. Jake"}
    - {From: *p2, Subject: "Re: Extra developers", text: "Hello, did you get a chance to read my last email? Anika"}
    - {From: *p3, Subject: "Re: Your website", text: "Hi, I have not heard back. Shall I send it? Tom"}
    - {From: *p4, Subject: One more thought, text: "Robin, I know that you are busy. Is this a priority this year? Chloe"}
    - {From: *p5, Subject: "Re: Hiring this quarter?", text: "If a colleague handles this, could you point me to them? Marcus"}
    - {From: *p6, Subject: Three topics, text: "Hi again, I have drafted three titles for you. Which do you like best? Sofia"}
    - {From: *p7, Subject: "Re: Compliance in weeks", text: "Tuesday has gone, so how about Friday morning? Ben"}
    - {From: *p8, Subject: "Re: An app for your business", text: "Dear Robin, a gentle reminder about my note below. Lena"}
    - {From: *p9, Subject: Following up, text: "Any update on this? Ravi"}
    - {From: *p10, Subject: "Re: Bookkeeping off your plate", text: "Hi Robin, any thoughts? Grace"}
    - {From: *p11, Subject: Closing your file, text: "I take it that the timing is wrong, so this is my last note. Owen"}
    - {From: *p12, Subject: "Re: Podcast idea", text: "Hey, I made the video anyway. Want it? Mia"}

romanian:
  title: The provider puts a dozen spam in Romanian in Junk
  usual:
    template: |
      {text}

      Dacă aveți întrebări, puteți să răspundeți la acest mesaj sau să sunați în timpul săptămânii.
      Vă mulțumesc pentru timpul acordat și vă doresc o zi cât mai bună.
  provider:
    - {From: premii@castig-acum.example, Subject: Ați câștigat un telefon, text: "Bună ziua, ați fost ales pentru a primi un telefon nou. Vă rugăm să completați datele de pe card pentru livrare până mâine."}
    - {From: credit@bani-rapid.example, Subject: Credit fără acte, text: "Aveți nevoie de bani? Vă oferim un credit în 10 minute, fără acte și fără garanții. Vă rugăm să ne scrieți pentru mai multe detalii."}
    - {From: info@slabit-usor.example, Subject: Slăbiți 10 kg într-o lună, text: "Acest produs natural este tot ce aveți nevoie pentru a slăbi. Comandați astăzi și primiți al doilea flacon gratuit."}
    - {From: avocat@mostenire.example, Subject: O moștenire pentru dumneavoastră, text: "Bună ziua, sunt avocatul unui client care a murit și a lăsat o sumă mare. Vă rog să îmi răspundeți cât mai curând. Cu stimă."}
    - {From: colet@posta-taxa.example, Subject: Coletul este în așteptare, text: "Nu am putut livra coletul dumneavoastră. Vă rugăm să plătiți taxa de 9 lei pentru o nouă livrare. Vă mulțumim."}
    - {From: profit@cripto-sigur.example, Subject: Câștigați de acasă, text: "Cu doar 250 de euro puteți să câștigați în fiecare zi. Mii de români au făcut deja acest lucru și nu mai merg la serviciu."}
    - {From: cont@banca-verif.example, Subject: Contul a fost blocat, text: "Stimate client, contul dumneavoastră a fost blocat. Pentru a-l folosi din nou, vă rugăm să confirmați parola în 24 de ore."}
    - {From: ana@intalniri.example, Subject: Vreau să te cunosc, text: "Bună, sunt singură și locuiesc aproape de tine. Am pus câteva poze pe pagina mea și aștept să îmi scrii în seara asta."}
    - {From: bonus@cazino-top.example, Subject: 500 de rotiri gratuite, text: "Înscrieți-vă acum și primiți un bonus care nu se mai repetă. Oferta este valabilă doar până la sfârșitul săptămânii."}
    - {From: vanzari@firme-date.example, Subject: Baza de date cu firme, text: "Bună ziua, vă oferim o listă cu toate firmele din țară, la un preț foarte bun. Dacă sunteți interesat, vă rugăm să ne răspundeți."}
    - {From: doctor@articulatii.example, Subject: Gata cu durerile, text: "Medicii nu vor să știți despre această cremă. După o săptămână nu veți mai avea dureri, sau primiți banii înapoi."}
    - {From: admin@posta-plina.example, Subject: Căsuța este plină, text: "Nu mai puteți primi mesaje. Vă rugăm să vă conectați de aici pentru a mări spațiul, altfel contul va fi șters. Mulțumim."}
  good:
    - {From: Ioana Pop <ioana.pop@gmail.com>, Subject: Vizita de sâmbătă, text: "Bună, ajungem sâmbătă pe la prânz, dacă nu este prea devreme pentru voi. Scrie-mi dacă să aducem ceva. Cu drag, Ioana"}
    - {From: Pensiunea Brad <rezervari@pensiuneabrad.example>, Subject: Rezervarea dumneavoastră, text: "Bună ziua, vă confirmăm camera pentru două nopți, de pe 12 iulie. Vă rugăm să ne spuneți la ce oră ajungeți. Vă mulțumim."}
    - {From: Mihai Dobre <mihai@dobre-arh.example>, Subject: Planurile casei, text: "Bună ziua, am mutat scara așa cum am discutat. Vă rog să vă uitați pe planuri și să îmi răspundeți până vineri. Cu stimă, Mihai"}
    - {From: Apa Nord <facturi@apanord.example>, Subject: Factura pentru luna mai, text: "Stimate client, factura dumneavoastră este de 84 de lei și poate fi plătită până pe 20 iunie."}
    - {From: Clinica Tei <programari@clinicatei.example>, Subject: Programarea de marți, text: "Vă așteptăm marți la ora 10. Dacă nu puteți ajunge, vă rugăm să ne sunați cu o zi înainte."}
    - {From: Andrei Luca <andrei.luca@yahoo.com>, Subject: Întrebare despre articol, text: "Bună ziua, sunt student și am citit articolul dumneavoastră. Aș putea să folosesc unul dintre grafice în lucrarea mea? Mulțumesc."}
    - {From: Școala 12 <secretariat@scoala12.example>, Subject: Ședința cu părinții, text: "Ședința va avea loc joi, în sala de la parter. Vom vorbi despre excursia de la sfârșitul anului."}
    - {From: Librăria Veche <comenzi@librariaveche.example>, Subject: Comanda a fost expediată, text: "Coletul dumneavoastră a plecat astăzi și ar trebui să ajungă în două zile. Vă mulțumim pentru comandă."}

japanese:
  title: The provider puts a dozen spam in Japanese in Junk
  usual:
    template: |
      {text}

      ご不明な点がございましたら、お気軽にお問い合わせください。今後ともどうぞよろしくお願い申し上げます。
  provider:
    - {From: info@card-kakunin.example, Subject: 【重要】カードご利用確認のお願い, text: いつもご利用いただき、誠にありがとうございます。このたび、ご本人様のご利用かどうかを確認させていただきたいお取引がありました。下記よりご確認をお願いいたします。}
    - {From: no-reply@takuhai-info.example, Subject: お荷物お届けのお知らせ, text: お客様のお荷物をお届けにあがりましたが、ご不在のため持ち帰りました。お手数ですが、下記より再配達の手続きをお願いいたします。}
    - {From: support@kaiin-koushin.example, Subject: お支払い方法の更新について, text: いつもご利用ありがとうございます。お客様のお支払い方法に問題があり、会費を請求できませんでした。24時間以内に情報を更新してください。}
    - {From: etc@meisai-check.example, Subject: 解約予告のお知らせ, text: 平素よりご利用いただきありがとうございます。長期間ログインがないため、登録を解約させていただきます。継続をご希望の場合はログインをお願いいたします。}
    - {From: tax@nouzei-center.example, Subject: 未払い税金のお知らせ, text: お客様の所得税について、期限までに納付が確認できておりません。本日中にお支払いいただけない場合は、差し押さえを行いますのでご了承ください。}
    - {From: point@mile-get.example, Subject: ポイントの有効期限が近づいています, text: いつもありがとうございます。お客様のポイントがまもなく失効いたします。お早めに下記のページからお受け取りください。よろしくお願いいたします。}
    - {From: bank@anzen-login.example, Subject: お取引を制限させていただきました, text: お客様の口座で不正なアクセスが確認されました。ご迷惑をおかけして申し訳ございませんが、本人確認のお手続きをお願いいたします。}
    - {From: denki@ryokin-annai.example, Subject: 電気料金のお支払いのお願い, text: 平素よりお世話になっております。先月分の料金のお支払いが確認できておりません。供給を停止する場合がございますので、至急ご対応ください。}
    - {From: yui@deai-room.example, Subject: はじめまして, text: 突然のご連絡失礼いたします。近くに住んでいるのですが、よろしければ今週お会いできませんか。お返事をお待ちしております。}
    - {From: fx@fukugyo-navi.example, Subject: 副業のご案内, text: お世話になっております。スマホだけで毎日三万円を受け取れる方法をご案内いたします。人数に限りがございますので、お早めにご登録ください。}
    - {From: sale@brand-yasui.example, Subject: 本日限りの特別価格, text: 人気の時計とバッグが九割引となっております。送料は無料です。この機会にぜひご利用ください。ご注文をお待ちしております。}
    - {From: sec@shoken-hogo.example, Subject: セキュリティ設定のお願い, text: いつもお世話になっております。お客様の資産を守るため、認証の設定が必要となりました。ご理解とご協力をよろしくお願いいたします。}
  good:
    - {From: 佐藤 恵 <megumi.sato@gmail.com>, Subject: 来週の件, text: お世話になっております。来週の打ち合わせですが、火曜日の午後はいかがでしょうか。ご確認をよろしくお願いいたします。}
    - {From: 旅館 松風 <yoyaku@matsukaze.example>, Subject: ご予約ありがとうございます, text: このたびはご予約いただき、誠にありがとうございます。七月十二日より二泊で承りました。お越しをお待ちしております。}
    - {From: 森書店 <order@morishoten.example>, Subject: 商品発送のお知らせ, text: いつもご利用いただきありがとうございます。ご注文の本を本日発送いたしました。お届けまで二日ほどお待ちください。}
    - {From: 田中 健 <tanaka@kobo-t.example>, Subject: 図面をお送りします, text: いつもお世話になっております。階段の位置を直した図面をお送りいたします。お手数ですが、金曜日までにご確認ください。}
    - {From: さくら歯科 <uketsuke@sakura-shika.example>, Subject: ご予約日のお知らせ, text: 次回のご予約は火曜日の十時です。ご都合が悪い場合は、前日までにご連絡をお願いいたします。}
    - {From: 山本 翔 <sho.yamamoto@outlook.com>, Subject: 記事についての質問, text: 突然のご連絡失礼いたします。大学で建築を学んでいる者です。記事の図を論文に使わせていただけないでしょうか。}
    - {From: 北町水道 <annai@kitamachi-suido.example>, Subject: 五月分のご請求, text: 平素よりご利用いただきありがとうございます。五月分の料金は三千二百円です。六月二十日に口座から引き落としいたします。}
    - {From: 鈴木 花 <hana.suzuki@icloud.com>, Subject: 土曜日, text: 土曜日はお昼ごろに着く予定です。何か持っていくものがあれば教えてください。会えるのを楽しみにしています。}
