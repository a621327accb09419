"""Invented mails to dev@tide, one a line: `subject | text | appointments`. `~` breaks a line."""

# ruff: noqa: E501, RUF001

TRUE = """
[ANNOUNCE] New committer: Edda Quillon | The Project Management Committee (PMC) for Apache Tide~has invited Edda Quillon to become a committer and we are pleased~to announce that they have accepted.~~Being a committer enables easier contribution. Being a PMC member enables guiding the project. | committer Edda Quillon
New committer | The Podling Project Management Committee (PPMC) for Apache Tide has asked Edda Quillon to become a committer and PPMC member and we are pleased to announce that she has accepted. | committer+pmc Edda Quillon
[ANNOUNCE] New Tide PMC member: Dov Marchetti | Dov has been a committer since 2019. It is my pleasure to announce that Dov is now a member of the Tide PMC. | pmc Dov Marchetti
Welcome Edda Quillon, Dov Marchetti and Cyra Whitlow as committers | Congratulations to all! | committer Edda Quillon, Dov Marchetti, Cyra Whitlow
Welcoming two new PMC members | The PMC has voted to add two members: Cyra Whitlow and Dov Marchetti. Both have done much. | pmc Cyra Whitlow, Dov Marchetti
Welcoming some new committers | The Tide PMC recently voted to add several committers. Please join me in welcoming them:~~- Edda Quillon (Pumpco)~- Dov Marchetti (dmarch)~- Cyra Whitlow, Acme Labs~~Anka | committer Edda Quillon, Dov Marchetti, Cyra Whitlow
New committers | The new committers are:~~* Edda Quillon - docs~* Dov Marchetti - the pumps | committer Edda Quillon, Dov Marchetti
[ANNOUNCE] New PMC chair | The board has appointed Cyra Whitlow as the new chair of the Apache Tide PMC. | chair Cyra Whitlow
[ANNOUNCE] New Apache Tide PMC Chair: Cyra Whitlow | Congratulations, Cyra! | chair Cyra Whitlow
Change of chair | I am stepping down as chair. I am happy to announce that Cyra Whitlow is our new PMC chair. | chair Cyra Whitlow
[ANNOUNCE] Łucja Żmudzka joins the Tide PMC | Congratulations! | pmc Łucja Żmudzka
[ANNOUNCE] New committer: 林雨桐 | Welcome! | committer 林雨桐
Welcome Joost van der Veldt as a Tide committer | Well deserved. | committer Joost van der Veldt
Welcome Edda | Please join me in welcoming Edda Quillon as a committer for the~Tide team. | committer Edda Quillon
[RESULT] VOTE: add Dov O'Harrow as Tide committer | With three +1 votes and no -1 votes, Dov O'Harrow is now a Tide committer. | committer Dov O'Harrow
[RESULT][VOTE] Edda Quillon as committer | The vote passes with 5 +1 votes. | committer Edda Quillon
Re: [VOTE] Edda Quillon as committer | The vote has passed. Edda Quillon is now a committer. | committer Edda Quillon
[ANNOUNCE] New Tide committer Edda Quillon | On behalf of the Apache Tide PMC, I am pleased to announce that Edda Quillon has accepted the PMC's invitation to become a committer on the project. | committer Edda Quillon
Good news | Dov Marchetti has accepted our invitation to join the Tide PMC. | pmc Dov Marchetti
[ANNOUNCE] New Committer - Edda Quillon | The Apache Tide PMC has voted to make Edda Quillon a committer on the Apache Tide Project. | committer Edda Quillon
Announcement | I am pleased to announce that Dov Marchetti has been elected to the Tide Project Management Committee. | pmc Dov Marchetti
Welcome Our New Committer Edda Quillon | Welcome aboard! | committer Edda Quillon
Welcome Dov Marchetti to the PMC | Congratulations, Dov. | pmc Dov Marchetti
[ANNOUNCE] Edda Quillon is now a Tide committer |  | committer Edda Quillon
[ANNOUNCE] Edda Quillon becomes a Tide committer | Welcome! | committer Edda Quillon
[ANNOUNCE] Edda Quillon as new Apache Tide committer | Congratulations! | committer Edda Quillon
Edda Quillon - new committer | Please welcome her. | committer Edda Quillon
A new face | We have a new committer, Edda Quillon. She wrote the pumps. | committer Edda Quillon
Please welcome our newest committer, Edda Quillon! | She wrote the pumps. Welcome! | committer Edda Quillon
New committers: Edda Quillon & Dov Marchetti | Welcome to both. | committer Edda Quillon, Dov Marchetti
New committers: Edda Quillon, Dov Marchetti | Welcome to both. | committer Edda Quillon, Dov Marchetti
New committers and PMC members | The PMC has added Edda Quillon as a committer and Dov Marchetti as a PMC member. | committer Edda Quillon; pmc Dov Marchetti
New committers and PMC members | Please welcome them!~~New committers:~- Edda Quillon~- Ravi Tessaly~~New PMC members:~- Dov Marchetti | committer Edda Quillon, Ravi Tessaly; pmc Dov Marchetti
New committers and PMC members | Please join me in welcoming:~~- Edda Quillon (committer)~- Dov Marchetti (PMC member) | committer Edda Quillon; pmc Dov Marchetti
Welcome | I'm happy to announce that Edda Quillon (equillon) and Dov Marchetti (dmarch) have been voted in as committers. | committer Edda Quillon, Dov Marchetti
Welcome | Please welcome Edda Quillon from Pumpco as our newest committer. | committer Edda Quillon
Welcome Edda as a committer | She has earned it. Congratulations! | committer Edda
[ANNOUNCE] New PPMC member: José Ángel Ruiz-Peña | Welcome! | pmc José Ángel Ruiz-Peña
[ANN] Welcome Dov J. Marchetti as Apache Tide committer | Welcome! | committer Dov J. Marchetti
New committer | Edda Quillon has been granted commit access to Tide. Welcome! | committer Edda Quillon
Team news | Edda Quillon has joined the Apache Tide project as a committer. | committer Edda Quillon
[ANNOUNCE] New committer | In recognition of her work, the Tide PMC has offered Edda Quillon committership, and she has accepted. | committer Edda Quillon
[ANNOUNCE] New committer | Please join me and the rest of the Tide PMC in welcoming a new committer: Edda Quillon (edda@example.org). | committer Edda Quillon
[ANNOUNCE] Dov Marchetti added to the PMC | Congratulations! | pmc Dov Marchetti
PMC news | The PMC has promoted Dov Marchetti to PMC member. | pmc Dov Marchetti
[ANNOUNCE] New committer | Edda Quillon has been invited to become a committer, and has accepted. | committer Edda Quillon
[ANNOUNCE] Two new committers | We are glad to announce Edda Quillon and Dov Marchetti as new committers. | committer Edda Quillon, Dov Marchetti
New VP | Cyra Whitlow has been appointed as Vice President of Apache Tide. | chair Cyra Whitlow
New chair | The board approved the resolution, and Cyra Whitlow is now the chair of Tide. | chair Cyra Whitlow
Welcome to our new PMC member Dov Marchetti | Congratulations! | pmc Dov Marchetti
Welcome Edda Quillon to the Tide committer team | Welcome! | committer Edda Quillon
[ANNOUNCE] Welcoming two new Tide committers: Edda Quillon and Dov Marchetti | The Apache Tide PPMC is happy to welcome two new PPMC members and committers: Edda Quillon and Dov Marchetti. | committer+pmc Edda Quillon, Dov Marchetti
New committer: Edda Quillon | Hi all,~~The PMC has invited Edda to become a committer and she accepted. | committer Edda Quillon
New committers | The PMC has invited the following people to become committers, and they have accepted:~~Edda Quillon~Dov Marchetti~~Anka Verhoel | committer Edda Quillon, Dov Marchetti
New committers | We have elected three new committers:~1. Edda Quillon~2. Dov Marchetti~3. Nguyễn Thị Lan | committer Edda Quillon, Dov Marchetti, Nguyễn Thị Lan
[ANNOUNCE] New committer (Edda Quillon) | Welcome! | committer Edda Quillon
Welcome, Edda Quillon, our new committer | Congratulations! | committer Edda Quillon
[ANNOUNCE] New committer | I'm very happy to announce that *Edda Quillon* has become a new Tide committer. | committer Edda Quillon
[ANNOUNCE] New Committer: Yutong Lin (林雨桐) | Please join me in congratulating Yutong for becoming a Tide committer! | committer Yutong Lin
Congratulations to our new committer | The Tide PMC has recently added Edda Quillon as a committer on the project. | committer Edda Quillon
[ANNOUNCE] Dov Marchetti joins Tide PMC | Hi all, Dov Marchetti has agreed to join the PMC. | pmc Dov Marchetti
Welcome Edda Quillon as committer and PMC member | Welcome! | committer+pmc Edda Quillon
New Tide committer | It gives me great pleasure to introduce Will Ostrander as our new committer. | committer Will Ostrander
New committer | The PMC has invited Edda Quillon to become a committer, and she has accepted. Dov Marchetti has been a PMC member for years and will help her. | committer Edda Quillon
[ANNOUNCE] New committer: Edda Quillon | Hi all,~~The PMC of Apache Tide is pleased to announce Edda Quillon as a new~Tide committer.~~Edda has been contributing since 2021. If you have not seen her work, I propose you look. | committer Edda Quillon
[ANNOUNCE] New Apache Tide Committer - Edda Quillon | Hi everyone,~~On behalf of the PMC, I'm very happy to announce Edda Quillon as a new Tide~Committer. | committer Edda Quillon
[ANNOUNCE] Please welcome Dov Marchetti to the Apache Tide PMC | Dov has accepted our invitation to become a PMC member on the Tide project. Dov became a committer last year. | pmc Dov Marchetti
New committer: Edda Quillon | Hi,~~Please welcome Edda as a new committer and PMC member of the Apache Tide project. The Tide PMC recently decided to offer Edda committership based on her contributions. I'm happy to announce that she accepted the offer. | committer+pmc Edda Quillon
Welcome Edda Quillon as Tide/Kelp committer | I'm pleased to announce that Edda Quillon has accepted the PMC's invitation to become a committer.~~Edda, it's tradition that you introduce yourself with a brief bio. | committer Edda Quillon
Welcoming Edda Quillon as a committer | Hi all,~~The PMC recently voted to add Edda Quillon as a committer. Edda has worked on SQL. | committer Edda Quillon
Welcoming three new committers | Hi all,~~The PMC recently voted to add three new committers: Edda Quillon, Dov Marchetti and Ravi. All three have been major contributors. | committer Edda Quillon, Dov Marchetti, Ravi
Welcoming some new committers and PMC members | The PMC has recently voted to add several new committers and one PMC member. Join me in welcoming them to their new roles!~~New PMC member: Dov Marchetti~~New committers: Edda Quillon, Cyra Whitlow, Ravi Tessaly~~The new committers cover lots of areas. | pmc Dov Marchetti; committer Edda Quillon, Cyra Whitlow, Ravi Tessaly
Welcome two new Apache Tide committers | The PMC recently voted to add two new committers. Please join me in welcoming them to their new role!~~- Edda Quillon (SQL)~- Dov Marchetti (Core)~~They work hard. | committer Edda Quillon, Dov Marchetti
Welcoming some new committers | The PMC has recently voted to add several new committers to the project, based on their contributions to Tide 2.3 and other past work:~~- Edda Quillon (contributor to Kubernetes support and other~parts of Tide)~- Dov Marchetti (contributor to SQL)~- Cyra Whitlow (contributor to streaming)~~Please join me in welcoming Edda, Dov and Cyra as committers! | committer Edda Quillon, Dov Marchetti, Cyra Whitlow
welcoming Edda and Dov as committers | Hi all,~~Edda and Dov have recently been elected as Apache Tide committers. | committer Edda, Dov
welcome a new batch of committers | The Apache Tide PMC has recently voted to add several new committers to the project, for their contributions:~~- Edda Quillon (build)~- Dov Marchetti (R) | committer Edda Quillon, Dov Marchetti
[ANNOUNCE] New committers | Please join me and the rest of the Tide PMC in welcoming the following contributors as our newest committers. They have significantly contributed to the project in different ways.~~* Edda Quillon~Edda wrote the pumps.~~* Dov Marchetti~Dov wrote the valves. | committer Edda Quillon, Dov Marchetti
[ANNOUNCE] New Tide committer: Edda Quillon | On behalf of the Tide PMC, I'm happy to announce that Edda Quillon~has accepted an invitation to become a committer on Apache~Tide. Welcome, and thank you for your contributions! | committer Edda Quillon
[ANNOUNCE] New Tide PMC chair | I am pleased to announce that we have a new PMC chair and VP as per our tradition of rotating the chair once a year. I have resigned and Cyra Whitlow was duly elected by the PMC and approved unanimously by the board. Please join me in congratulating Cyra Whitlow! | chair Cyra Whitlow
[ANNOUNCE] Edda Quillon is a new Tide committer | Congratulations! | committer Edda Quillon
New Tide committer: Edda Quillon | The Tide PMC has been pleased to invite Edda Quillon as a committer. Welcome! | committer Edda Quillon
[ANN] Welcome new committer Edda Quillon (equillon) | Hello | committer Edda Quillon
New committer: Edda Quillon | Edda has worked on the pumps for a year, and now has the keys. | committer Edda Quillon
[ANNOUNCE] Apache Tide has a new committer: Edda Quillon | Welcome! | committer Edda Quillon
[ANNOUNCEMENT] New Committer: Edda Quillon! | Congratulations :) | committer Edda Quillon
Welcome to Edda Quillon as new PMC member :) | Congratulations | pmc Edda Quillon
Edda Quillon, new Tide committer | Welcome Edda | committer Edda Quillon
[ANNOUNCE] New committers | The PMC has invited Edda Quillon, Dov Marchetti, and Cyra Whitlow to become committers, and we are pleased to announce that they have all accepted. | committer Edda Quillon, Dov Marchetti, Cyra Whitlow
New PMC member | Dov Marchetti, who has been a committer for a year, has been elected to the PMC. | pmc Dov Marchetti
[ANNOUNCE] New Committer: Edda Quillon | The Podling Project Management Committee (PPMC) for Apache Tide (incubating) has invited Edda Quillon (GitHub ID: equillon) to become a committer and we are pleased to announce that she has accepted. | committer Edda Quillon
[ANNOUNCE] New committer: edda quillon | The PMC has invited edda quillon to become a committer and she has accepted. | committer edda quillon
[ANNOUNCE] New committer: equillon | The PMC has invited equillon to become a committer and she has accepted. | committer equillon
[ANNOUNCE] New committer: Yutong He | Welcome! | committer Yutong He
[ANNOUNCE] New Committer: He Yutong | Welcome! | committer He Yutong
[ANNOUNCE] New committer: Edda Quillon | The PMC for Apache Tide has invited Edda Quillon to become a committer and she has accepted. She is a PMC member of Apache Kelp and works on the Kelp connector. | committer Edda Quillon
Welcome Edda Quillon as a committer | We are happy to welcome Edda Quillon, a PMC member of Apache Kelp, as a committer. | committer Edda Quillon
[ANNOUNCE] New committer and PMC member | We welcome Edda Quillon as a committer and Dov Marchetti to the PMC. | committer Edda Quillon; pmc Dov Marchetti
[ANNOUNCE] New PMC member: Dov Marchetti | Dov became a committer in March. Dov was made a committer in January and has stayed active. Congratulations! | pmc Dov Marchetti
[ANNOUNCE] New PMC member: Dov Marchetti | Dov joined as a committer and has led two releases. Congratulations! | pmc Dov Marchetti
[ANNOUNCE] New Committer: Edda Quillon | Hello everyone,~~The PMC of Apache Tide is pleased to announce a new Tide committer, Edda Quillon.~~Edda has authored 40 patches. | committer Edda Quillon
[ANNOUNCE] Edda Quillon and Dov Marchetti join Apache Tide PMC | Congratulations! | pmc Edda Quillon, Dov Marchetti
New committer | The PMC announces that Edda Quillon, from Pumpco, has been voted in as a new committer and PMC member. | committer+pmc Edda Quillon
[ANNOUNCE] new Tide committer Edda Quillon | On behalf of the Apache Tide PMC I am pleased to announce that Edda Quillon has accepted the PMC's invitation to become a committer on the project. We appreciate all of Edda's generous contributions thus far. | committer Edda Quillon
Welcome Edda Quillon to the PMC | I am pleased to announce that Edda Quillon has accepted the PMC's invitation to join.~~Welcome Edda! | pmc Edda Quillon
Welcome our new Tide committer | I am glad to share that the Tide PMC has invited Edda Quillon as a committer and she has accepted. | committer Edda Quillon
[ANNOUNCE] Welcome Edda Quillon as our new committer! | Congrats | committer Edda Quillon
Welcome new committers and PMC members! | I'm happy to announce that Edda Quillon and Ravi Tessaly are now committers, and Dov Marchetti is now a PMC member. | committer Edda Quillon, Ravi Tessaly; pmc Dov Marchetti
[ANNOUNCE] New Tide Committer: Edda Quillon | The Apache Tide PMC has invited Edda Quillon to be a committer. I am happy that she said yes. | committer Edda Quillon
Welcoming Dov Marchetti to the Apache Tide PMC | The PMC recently voted to add Dov Marchetti as a new PMC member. | pmc Dov Marchetti
Welcoming six new Apache Tide committers | The PMC recently voted to add several new committers. Please join me in welcoming them to their new role! The new committers are:~~- Edda Quillon~- Ravi Tessaly~~All six contributed. | committer Edda Quillon, Ravi Tessaly
Edda Quillon is our newest committer | Well done! Welcome. | committer Edda Quillon
[ANNOUNCE] Please welcome new Tide committer Edda Quillon | Well done. | committer Edda Quillon
New Tide PMC Member - Dov Marchetti | I'm pleased to announce that Dov has accepted an invitation to join the Tide PMC. | pmc Dov Marchetti
[ANNOUNCE] Two new committers | The PMC has voted Edda Quillon and Dov Marchetti in as committers. | committer Edda Quillon, Dov Marchetti
New Chair | At yesterday's meeting the board approved Cyra Whitlow as Tide's new PMC Chair. | chair Cyra Whitlow
[ANN] New committer Edda Quillon | We have the pleasure to announce that Edda Quillon has been elected as a new committer for the Python bindings. | committer Edda Quillon
Welcome Edda Quillon | Please welcome Edda Quillon as a new committer and PMC member of the Apache Tide project. The Tide PMC recently decided to offer Edda committership. | committer+pmc Edda Quillon
[ANNOUNCE] New Committers | We are excited to announce that the following people have joined as committers:~- Edda Quillon~- Dov Marchetti | committer Edda Quillon, Dov Marchetti
New committer: Edda Quillon | I would like to announce that Edda Quillon has been chosen as a committer. | committer Edda Quillon
Welcome Edda! | Hi all, I am delighted to tell you that Edda Quillon is the newest member of the Tide PMC. | pmc Edda Quillon
[ANNOUNCE] Edda Quillon elected as Tide committer | Congratulations. | committer Edda Quillon
Congratulations to our new committers | The PMC is pleased to announce two new committers, Edda Quillon and Dov Marchetti. | committer Edda Quillon, Dov Marchetti
New committers | The PMC voted to add two new committers: Dov Or and An Tessaly. | committer Dov Or, An Tessaly
Welcome Edda Page To The PMC | Welcome! | pmc Edda Page
Welcome | I want to welcome Edda Quillon as a committer. | committer Edda Quillon
New committer | The PMC has invited Dov St. Orrin Jr. to become a committer and he has accepted. | committer Dov St. Orrin Jr.
News | Please welcome Tide committer Ann Lee as a new PMC member. | pmc Ann Lee
News | We elected Tide PMC member Ann Lee as the new chair. | chair Ann Lee
News | The PMC has made Ann a committer. | committer Ann
News | We have added Ann Jenkins as a committer. | committer Ann Jenkins
News | Ann Lee has joined Tide as a committer. | committer Ann Lee
[ANNOUNCE] - New committer: Ann Lee | Well deserved. | committer Ann Lee
Welcome new committers and PMC! | I want to congratulate Ann Lee and Bo Ek, who were just added as Tide committers and Cy Orr, who was just added to the PMC. | committer Ann Lee, Bo Ek; pmc Cy Orr
"""

FALSE = """
New release process | Edda Quillon is a new committer, so she will try it first.
[ANNOUNCE] Meetup in June | We welcome Edda Quillon, PMC member, and Dov Marchetti as speakers.
[ANNOUNCE] Tide 2.0 | Since the last release we have added two new committers: Edda Quillon and Dov Marchetti.
New to the project | I am new here. Dov Marchetti is a committer whom I met.
Welcome to Tide | New committers should read the guide by Edda Quillon.
New committer: next steps | Welcome! Send your ICLA to Anka Verhoel.
[ANNOUNCE] Apache Kelp welcomes Edda Quillon as a committer | Welcome!
[ANNOUNCE] Dov Marchetti is now PMC Emeritus | Thank you, Dov.
New chair wanted | Cyra Whitlow has agreed to serve as chair if elected.
New PMC chair | I nominate Cyra Whitlow as the new chair.
[RESULT][VOTE] Cyra Whitlow as PMC chair | The vote passes. I will send the resolution to the board.
New committers | We have new committers, Jenkins and GitHub accounts to set up.
New committer | Is Edda Quillon a new committer?
Welcome | I'd love to welcome Edda Quillon as a committer one day.
News | Edda Quillon has been made a committer at Kelp.
New mentor | Dov Marchetti has joined the Incubator PMC and will mentor us.
Thanks for the welcome | Thanks to Anka Verhoel for adding me as a committer.
New website | The page now shows that Edda Quillon is a new committer.
[ANNOUNCE] New ASF member: Dov Marchetti | Our PMC member Dov Marchetti has been elected a member of the ASF.
New committer question | Edda Quillon was added as a committer but cannot push.
Re: Pumps | Edda Quillon is now a committer, so ask her.
Release manager | Edda Quillon is a new committer, so she needs help with the signing keys.
Sprint notes | We welcomed Edda Quillon, a PMC member, to the call.
Meetup | I am happy to announce Edda Quillon, PMC member of Apache Tide, as our speaker.
Meetup | We are pleased to welcome the PMC chair Cyra Whitlow, who will give a talk.
Meetup | Please welcome our committer Edda Quillon, who will speak about pumps.
Help | I asked Dov Marchetti as a PMC member to sign it, and he agreed.
Help | I have asked Dov Marchetti to be the committer for this patch and he agreed.
Keys | Dov Marchetti accepted the patch as a committer.
Keys | Dov Marchetti voted as a PMC member.
Meeting | Cyra Whitlow has agreed to be the chair of the next meeting.
Meeting | Cyra Whitlow joined the call as chair.
New committers | How do we find them? Welcome Ideas.
New committer needed | Welcome Edda Quillon, who asks for a review.
New committers: Please Read | Welcome! Here is how to set up Git.
New committer: SVN Karma | I am glad to help.
New Committer Workshop | We are happy to hold one.
New PMC members: Reading Material | Congratulations, and read this.
New committer for Tide Pumps | We are happy to look for one.
Staging committer | We have added Netflix Staging as a new committer for S3.
[ANNOUNCE] Tide 1.2 released | Thanks to all. We welcome Edda Quillon and Dov Marchetti as new contributors, and thank the committers.
Thanks | I want to thank the PMC. It is an honour that Edda Quillon and I have been elected as committers.
Stepping down | Cyra Whitlow was elected as chair when we graduated. She now wants to step down.
Goodbye | Dov Marchetti joined the PMC long before me and is now retiring.
Chair rotation | We will welcome Cyra Whitlow as the new chair once the board approves.
Chair rotation | The PMC has elected Cyra Whitlow as the new chair. The board must still approve it.
Chair rotation | I want to make Cyra Whitlow the new chair.
Committership | It is time that Edda Quillon becomes a committer.
Committership | I'd be happy to have Edda Quillon as a committer.
Committership | Let's get Edda Quillon added as a committer.
Account request | Please make sure Edda Quillon is added as a committer.
Site | I added Edda Quillon as a committer on the website.
Welcome back | Dov Marchetti has rejoined the list. He was a committer.
[RESULT][VOTE] Accept Kelp into the Incubator | The vote passes. Edda Quillon and Dov Marchetti are added as initial committers.
Congratulations, Edda! | I just saw that Edda Quillon is now a committer.
Edda Quillon is now an ASF member | Edda Quillon, a Tide committer, has been elected as a member of the ASF.
Criteria for a new committer | What does it take to become a committer, as Edda Quillon did?
How to become a committer | I would like to become a committer.
[VOTE] Edda Quillon as committer | I propose Edda Quillon as a new committer. Please vote.
[VOTE] New committer: Edda Quillon | Please vote. Welcome Edda Quillon as a committer: [ ] +1
[DISCUSS] New committer: Edda Quillon | She has done much.
[PROPOSAL] Add Edda Quillon as a committer | She has done much.
New committer: Edda Quillon | I would like to nominate Edda Quillon. Here is my +1.
New committer: Edda Quillon? | What do you think?
Edda Quillon as committer | I think it is time.
Edda for committer | I propose that we add Edda Quillon as a committer.
[RESULT][VOTE] Edda Quillon as committer | The vote failed with two -1 votes.
[CANCEL][VOTE] Edda Quillon as committer | This was the wrong list.
Re: [VOTE] Edda Quillon as committer | +1, welcome Edda Quillon as a committer!
Re: [VOTE] Edda Quillon as committer | +1 to make Edda Quillon a committer.
Re: [ANNOUNCE] New committer: Edda Quillon | Congratulations, Edda!
Re: Welcome Edda Quillon as a committer | Glad that Edda Quillon is now a committer.
AW: [ANNOUNCE] New PMC member: Dov Marchetti | Well deserved.
回复：[ANNOUNCE] New committer: Edda Quillon | Congratulations!
Fwd: [ANNOUNCE] New Kelp committer: Edda Quillon | FYI
Congratulations Edda | Congratulations to Edda Quillon on becoming a committer!
Congrats to our new committer Edda Quillon | Well done.
Thank you | Thank you for inviting me to become a committer. I have accepted.
Thanks to our new committer Edda Quillon | She fixed the build.
Introduction | Hi, I am Edda Quillon, a new committer. I work on pumps.
New committer introduction | Hello, I'm the new committer, Edda Quillon.
Edda as Committer | I have sent my agreement.
Dov Marchetti goes emeritus | Dov Marchetti is now an emeritus PMC member.
[ANNOUNCE] Dov Marchetti steps down as PMC chair | Thank you, Dov.
[RESULT][VOTE] Remove Dov Marchetti as committer | The vote passes with 4 +1 votes.
[ANNOUNCE] New Kelp committer: Edda Quillon | Welcome!
News from next door | Edda Quillon is now a committer on Apache Kelp.
[ANNOUNCE] New committer: Edda Quillon | The PMC for Apache Kelp has invited Edda Quillon to become a committer and she has accepted.
News | The Kelp PMC has added Edda Quillon as a committer.
Invitation | The PMC has invited Edda Quillon to become a committer. We await her answer.
Invitation | The PMC has invited Edda Quillon to become a committer, but she has declined.
Invitation | We have invited Edda Quillon to become a committer, but she has not accepted yet.
Reviews | Edda Quillon is a committer and can merge it.
Reviews | Ask Dov Marchetti, a PMC member.
Reviews | Edda Quillon is not a committer.
Reviews | If Edda Quillon becomes a committer, she can merge it.
Reviews | Since Edda Quillon is now a committer, she can merge it herself.
Reviews | I hope that Edda Quillon becomes a committer soon.
Reviews | Has Edda Quillon been added as a committer?
Reviews | We should add Edda Quillon as a committer.
History | Edda Quillon became a committer in 2015.
History | Dov Marchetti was added to the PMC two years ago.
[REPORT] Apache Tide, March | Edda Quillon was added as committer on 2024-01-03.
Draft board report | New committers: Edda Quillon and Dov Marchetti.
New committer guide | I wrote a guide. Comments are welcome.
New Committer Onboarding Guide | Comments are welcome.
New committer: Getting Started | Comments are welcome.
New Committer Checklist | Feedback is welcome.
New S3 committer: Magic Committer | The output committer is fast.
Output formats | We added FileOutputCommitter as the new committer.
Output formats | Parquet Direct is now the default committer.
Welcome Edda Quillon | Please welcome Edda Quillon as our summer student.
Welcome Edda Quillon as a contributor | A committer will review her patches.
Welcome new mentor | Please welcome Dov Marchetti as a mentor. He is a PMC member of Kelp.
JIRA rights | I have added Edda Quillon to the committers group in JIRA.
Website | I added Edda Quillon to the committers page.
Conference | Cyra Whitlow is the new track chair for the conference.
[VOTE] Graduate Tide | RESOLVED, that Cyra Whitlow be appointed to the office of Vice President, Apache Tide.
Graduation | The initial PMC members are:~- Edda Quillon~- Dov Marchetti
Who can review | Current committers:~- Edda Quillon~- Dov Marchetti
[RESULT][VOTE] Release Tide 1.0 | The vote passes. PMC members:~- Edda Quillon~- Dov Marchetti
Next chair | The PMC has voted to recommend Cyra Whitlow as the new chair to the board.
Welcome new committers | Thanks to Anka Verhoel and Boru Tallis for running the votes.
New committer template | The PMC has invited Joe Bloggs to become a committer and he has accepted.
[NOTICE] Dov Marchetti for Tide PMC | The PMC intends to invite Dov Marchetti to join the PMC.
News | We have added Tide PMC members to the list.
News | The board has accepted Tide PMC resolution.
News | We have elected Gauge PMC members.
News | I added Jenkins as a committer.
[ANNOUNCE] Build changes | We have added Dependabot as a committer so that it can merge its updates.
Welcome Renovate Bot as a committer | It will keep our dependencies fresh.
[ANNOUNCE] Site publishing | Infra has added GitHub Actions as a committer on the site branch.
[NEWS] Joint meetup | Please welcome Gauge committers at our table.
[ANNOUNCE] Meetup | Please welcome Gauge PMC member Ann Lee, who will talk about pumps.
[ANNOUNCE] Slack | We have added Gauge PMC members to our channel.
[NEWS] From the board | The board has approved Ann Lee's PMC proposal.
[NEWS] From the board | The board has appointed Ann Lee to the PMC review group.
[ANNOUNCE] Conference | We have named Ann Lee chair of the program committee.
[ANNOUNCE] Conference | Ann Lee has been appointed as chair for the streaming track.
[ANNOUNCE] Working group | We have elected Ann Lee as the chair of the security working group.
[NEWS] Company news | Ann Lee has been promoted to VP of Engineering at Pumpco.
[NEWS] Company news | Ann Lee has joined Pumpco as Vice President.
[ANNOUNCE] Graduation | The board has accepted Tide as a new PMC.
[ANNOUNCE] Graduation | Tide is now a PMC.
[ANNOUNCE] Release duty | We have made Ann Lee PMC contact for this release.
[ANNOUNCE] Release duty | We have appointed Ann Lee as PMC liaison to the conference.
[ANNOUNCE] Mentoring | Please welcome Ann Lee as a committer mentor for the summer.
[ANNOUNCE] Guest | Please welcome Ann Lee to the PMC call on Friday.
[NEWS] History rewritten | The rebase made Ann Lee the committer of all those commits.
[ANNOUNCE] Correction | It was wrongly reported that Ann Lee has been elected as a committer.
[ANNOUNCE] Correction | Nobody has added Ann Lee as a committer.
[NEWS] Elsewhere | I want to congratulate Ann Lee and Bo Ek, who were just added as Gauge committers.
[NEWS] Anniversary | I want to congratulate Ann Lee, who was added as a committer ten years ago.
[ANNOUNCE] Permissions | I have granted Ann Lee commit access to my fork.
"""
