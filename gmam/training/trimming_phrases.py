"""A small grammar of what surrounds an argument in letters, emails and web forms.

In a pattern, `[a|b|]` is one of its alternatives, `{name}` is one line of that rule, and `#` is a digit.
No phrase takes a side, since the model is taught that none of them is a component.
"""

import random
import re

_RULES = {
    "given": """
        [Jane|John|Mary|Richard|Alex|Pat|Sam|Chris|Maria|Juan|Wei|Priya|Omar|Anna|David|Susan|Lee|Robin]
        [Fatima|Kim|Michael|Linda|Carlos|Aisha|Tom|Grace|Ivan|Mei|Joe|Karen|Ravi|Elena|Bob|Ruth|Jo|Max]
    """,
    "family": """
        [Doe|Roe|Poe|Public|Citizen|Example|Sample|Placeholder|Bloggs|Surname|Lastname|Anyone|Person]
        [Doe|Roe|Smith|Jones|Fulano|Mustermann|Nordmann|Exemple|Untel|Specimen|Somebody|Doe-Roe]
    """,
    "initial": "[A|B|C|D|E|F|G|H|J|K|L|M|N|P|Q|R|S|T|V|W].",
    "honorific": "[Mr.|Ms.|Mrs.|Dr.|Mr|Ms|Prof.|Rev.]",
    "name": """
        {given} {family}
        {given} [{initial} |]{family}[||, Jr.|, Ph.D.|, MD|, Esq.|, RN|, CPA|, P.E.]
        [{initial} {family}|{honorific} {given} {family}|{given} and {given} {family}|{given} {initial}]
    """,
    "field": """
        [Transportation|Housing|Water|Energy|Health|Education|Labor|Wildlife|Agriculture|Aviation|Safety]
        [Consumer|Food|Land|Planning|Transit|Banking|Trade|Fisheries|Forestry|Nursing|Business|Parks]
    """,
    "town": """
        [Anytown|Springfield|Exampleville|Sampleton|Hometown|Yourtown|Smallville|Capital City|Midtown]
        [North|South|East|West|Port|Lake|New|Fort] [Example|Sample|Anytown|Somewhere]
    """,
    "state": "[AL|AZ|CA|CO|DC|FL|GA|IL|MA|MI|MN|NC|NY|OH|OR|PA|TX|VA|WA|Ohio|Maine|Texas|Iowa|New Mexico]",
    "organisation": """
        [{town}|Example|Sample County|Acme|Example Valley|Regional|Tri-County] {field} {body}
        {body} [of|for] {field} [Professionals|Workers|Providers|Research|Services|and {field}]
        [{family} & {family}|{family} {field}|Acme|Example {field}][ LLP|, Inc.| LLC| Ltd| Co.| Group]
    """,
    "body": "[Association|Coalition|Alliance|Council|Society|Institute|Network|Center|Federation|Union]",
    "agency": """
        [Department|Office|Bureau|Division|Ministry] of {field}[| and {field}| Policy| Standards]
        [Federal |State |National |County |]{field} [Agency|Commission|Administration|Board|Authority]
    """,
    "official": """
        [Secretary|Administrator|Director|Commissioner|Chair|Chairman|Senator|Mayor|Minister|Councillor]
    """,
    "job": """
        [President|Vice President|Executive Director|Owner|General Counsel|Treasurer|Founder and CEO|Chair]
        [Senior |Deputy |Associate |Chief |][Director|Manager|Analyst|Counsel][|, {field} Policy| of {field}]
        [Retired |][teacher|nurse|engineer|farmer|Attorney|Professor|Pharmacist|Driver]
        [Resident of {town}|Member, {organisation}|Government Affairs|On behalf of {organisation}]
    """,
    "street": """
        [#|##|###|1###] [|N. |West ]{street_name} {street_kind}[||, Suite ##0|, Apt. #B| NW|, Room ###]
        [P.O. Box|PO Box|Mail Stop] ###
    """,
    "street_name": "[Main|Example|Sample|First|Oak|Market|High|Park|Any|Station|Mill|Church|River]",
    "street_kind": "[Street|St.|Avenue|Ave|Road|Rd.|Lane|Drive|Boulevard|Way]",
    "city": "{town}, {state}[| #####| #####| #####-####]",
    "address": "{street}[\\n|\\n|, ]{city}",
    "phone": "[(2##) 555-01##|3##-555-01##|555-01##|+1 4## 555 01##|6##.555.01## ext. ##]",
    "email": "[info|contact|office|jdoe|jane.doe|j.roe##|comments|policy]@example.org",
    "website": "[www.example.org|https://example.org|example.org/[about|contact|comments]]",
    "contact": """
        [|Phone: |Tel. |T: |Cell |Fax: |Office: ]{phone}
        [|Email: |E-mail: |E: ]{email}
        [{website}|{phone} [·|•|/|¦] {email}|{email}\\n{phone}]
    """,
    "month": "[January|February|March|April|May|June|July|August|September|October|November|December]",
    "day": "[1|2|3|4|5|6|7|8|9|1#|1#|2#|30]",
    "year": "20[0|1|2|2]#",
    "date": """
        [||Monday, |Friday, ]{month} {day}, {year}
        [{day} {month} {year}|[1|3|6|9|11]/{day}/{year}|{year}-0[2|5|8]-1#|[Jan.|Sept.|Nov] {day}, {year}]
    """,
    "docket_number": """
        [ABC|XYZ|EX|REG|DOC|AGY-HQ|QRS-OP]-{year}-[0###|0###-0###|N-####]
        [##-###|{year}/####|####-A[A|B|F]##]
    """,
    "docket": """
        [Docket|Docket No.|Docket ID|Docket Number:|File No.|RIN|Case|Ref:|Our reference:] {docket_number}
        [## CFR Part ###|## FR #####|Agenda item #|Application {docket_number}|Bill ###]
    """,
    "paper": """
        [proposed rule|proposal|notice|draft plan|consultation|draft guidance|request for information]
        [proposed [changes|amendments|regulation|standards]|rulemaking|petition|application|draft report]
    """,
    "topic": """
        {field} [Standards|Fees|Permits|Reporting Requirements|Program|Rules|Plan|Licensing|Review]
        [Revisions to|Amendments to|Review of|Update of] [the |]{field} [Code|Regulations|Schedule|Strategy]
    """,
    "subject": """
        [Re:|RE:|Subject:|Re -|In re:|Regarding:] [{docket}|{topic}|{topic}, {docket}|{topic} ({docket})]
        [Re: |RE: |Subject: ||][Comments on|Public comment on|Response to] [the {paper}|{docket}|{topic}]
        [Re: |RE: ||][Proposed Rule|Notice of Proposed Rulemaking|Request for Comments][:| on| -] {topic}
        {docket}
    """,
    "delivery": """
        [Via|Submitted via|Sent by|VIA|By] [email|electronic submission|first-class mail|{website}|fax]
        [Submitted electronically|PUBLIC COMMENT|For the record|Written testimony|MEMORANDUM]
    """,
    "letterhead": """
        {organisation}[|\\n{address}|\\n{address}\\n{contact}|\\n{contact}]
        {name}\\n[{address}|{city}|{contact}]
    """,
    "addressee": """
        [{honorific}|The Honorable] {given} {family}[, |\\n]{official}\\n{agency}[|\\n{address}]
        [|To: |Attn: |Docket Clerk\\n|Office of the {official}\\n]{agency}[|\\n{address}]
        From: [{name}|{email}]\\n[Sent|Date]: {date}\\nTo: [{agency}|{email}]
    """,
    "dateline": "[||||Date: |Submitted ]{date}",
    "greeting": """
        Dear [Sir or Madam|Sir/Madam|Sirs|{honorific} {family}|{official} {family}|{official}][,|:|,]
        [Dear|To the|To] [{agency}|members of the [Board|Committee|Council]|Commissioners|{field} staff][,|:]
        [To whom it may concern|To Whom It May Concern|Ladies and Gentlemen|{official} {family}][,|:]
        [Hello|Hi|Hi there|Good morning|Good afternoon|Good evening|Greetings|Hello all|Dear all][,|.|!|,]
    """,
    "remarks": "[comments|comments|remarks|views|responses|observations|thoughts]",
    "respond": """
        [comment|respond|weigh in|be heard|give [input|feedback]]
        [submit|provide|share|offer] [|these |our |my ]{remarks}
    """,
    "matter": "[the {paper}|this {paper}|this matter|this issue|the above docket|{docket}|the {topic}]",
    "comment_on": "[comment on|respond to|[submit|provide|offer] {remarks} [on|regarding]] {matter}",
    "opening": """
        [Thank you|Thanks|We thank {them}] for [the|this] [opportunity|chance] to [{respond}|{comment_on}].
        [I|We] [appreciate|welcome|appreciate having] the [opportunity|chance] to [{respond}|{comment_on}].
        [The |]{organisation} [appreciates the opportunity|is pleased|writes] to {comment_on}.
        [I am writing|I'm writing|We write|I write|We are writing] [to {comment_on}|{about} {matter}].
        [Please accept|Here are|Below are|These are] [my|our] [comments|remarks] [on|about] {matter}.
        [On behalf of {organisation}, I submit|We respectfully submit] [these|the following] {remarks}.
        [My name is {name}|This is {name} from {town}|I hope this [message|letter|email] finds you well].
    """,
    "about": "[about|regarding|in response to|with regard to|concerning|in reference to]",
    "them": "[you|the [Agency|Board|Department|Commission|Committee]|the {agency}]",
    "thanks": """
        [Thank you|Thanks|Many thanks|Thank you very much|Thanks again|Thank you in advance][.|!|.]
        [Thank you|Thanks|Thank you again|We thank you|Thanks so much] for {favour}[.|.|!]
        [Thank you|Thanks] for {favour}[.|.|!]
        [I appreciate|We appreciate|I am grateful for|We are grateful for] your [time|attention|help].
    """,
    "favour": """
        your [time|consideration|attention|time and consideration|attention to {matter}]
        [listening|reading|reading this|considering [my|our|these] {remarks}|taking the time to read this]
        [the opportunity to {respond}|your consideration of [these|our|my] {remarks}]
    """,
    "offer": """
        [Please|Feel free to|Please do not hesitate to] [contact|call|email] {whom} {if_needed}.
        [If you have any questions|For more information|Should you need anything further], {reach}.
        [I|We] look forward to [your [reply|response]|hearing from you|the next meeting|working with you].
        [I can be reached at [{phone}|{email}].|Have a [good|nice|great] day[.|!]]
    """,
    "whom": "[me|us|me at {phone}|{name} at {email}|our office]",
    "if_needed": "[with any questions|if you have questions|for further details|if you need anything else]",
    "reach": "[please |][contact|call|write to] {whom}",
    "attached": """
        [See|Please see|see|Please find|Kindly see] [the |]attached[| {file}| {file}| file(s)][.|.|]
        [Please see|See|Refer to] [my|our|the] [attached|enclosed|uploaded] {file}[| for details].
        [My|Our] [|full |detailed ]{remarks} are [attached|enclosed|in the attached {file}].
        [Attached is|Attached please find|I have attached|Enclosed is] [a|our|my] {file}[| on {matter}].
        [Comments attached|Letter attached|See attachment|See attachments|File uploaded][.|]
    """,
    "file": "[file|letter|document|PDF|submission|comment letter|statement|report]",
    "sign_off": """
        [Sincerely|Sincerely|Respectfully|Regards|Best|Best regards|Kind regards|Yours truly|Cheers][,|,|]
        [Respectfully submitted|Yours faithfully|Yours sincerely|Very truly yours|With thanks|Thank you],
        [Sincerely yours|Warm regards|Best wishes|Cordially|Signed|All the best|Thanks],
    """,
    "signer": "[{name}|{name}|{name}|{given}|/s/ {name}|- {name}|A [concerned |local |][citizen|resident]]",
    "affiliation": "[{job}|{job}|{job}, {organisation}|{job}\\n{organisation}|{organisation}|{city}]",
    "postscript": """
        [Enclosure|Enclosures (#)|Encl.|Attachment|Attachments: #|Enc: {file}|Attachment: comments_##.pdf]
        [cc:|Cc:|CC:|Copy to:] [{name}|{official} {family}|{agency}|{name}, {job}]
        Sent from my [phone|iPhone|iPad|mobile device|tablet|Android phone|smartphone]
        [This [email|message] is intended only for the [addressee|named recipient].|Submitted on {date}]
    """,
    "footer": """
        [Page # of 1#|Page #|- # -|#|p. #|(continued)|Continued on next page]
        [{organisation}|{docket}|{date}][\\n| - |, |  ]Page #
    """,
    "heading": """
        [|||I. |II. |III. |A. |B. |#. ]{heading_words}[|||:]
        [Question #|Q#|Section #.#|Part #|Comment #|Item #|Response to Question #][|:|.]
    """,
    "heading_words": """
        [Background|Introduction|Summary|Discussion|Conclusion|Recommendations|Overview|Analysis|Comments]
        [General Comments|Specific comments|Other matters|Next steps|About us|Executive Summary|Costs|Scope]
        [BACKGROUND|SUMMARY|CONCLUSION|COMMENTS|{topic}|Timing|Definitions|Implementation|Enforcement]
    """,
    "lead_in": """
        [My|Our] [|main |specific ][{remarks}|points|suggestions|requests] [are as follows|follow|are]:
        [I|We] [have|offer|would like to make] [a few|the following|several|two|three] [points|comments]:
        [Here are|Below are] [my|our|some|a few] [{remarks}|points|suggestions|reasons|concerns]:
        [Specifically|In particular|In summary|In short|For example|A few points|Please note the following]:
    """,
}

RULES = {
    name: [line.strip().replace("\\n", "\n") for line in lines.strip().splitlines()] for name, lines in _RULES.items()
}

_INNERMOST_CHOICE = re.compile(r"\[([^\[\]]*)\]")


def generate(rule: str, rng: random.Random) -> str:
    """One random phrase of the kind that `rule` names."""
    phrase, choices = rng.choice(RULES[rule]), 1
    while choices:
        phrase, choices = _INNERMOST_CHOICE.subn(lambda match: rng.choice(match[1].split("|")), phrase)
    phrase = re.sub("#", lambda _: str(rng.randrange(10)), phrase)
    phrase = re.sub(r"\{(\w+)\}", lambda match: generate(match[1], rng), phrase)
    # A bar can't be written inside a choice, and an abbreviation may have ended the sentence already.
    return phrase.replace("¦", "|").replace("..", ".")
