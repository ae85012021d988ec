"""Tells greetings, thanks, signatures and self-introductions from sentences that say something.

A linear model learns it from the examples below, in a moment, so it suits whichever encoder is in use.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from gmam.analysis.meaning import Meaning
from gmam.screening.text import split_words

_COURTESIES = """
Dear Sir or Madam, | Dear Secretary Doe, | Dear members of the planning committee: | Dear Council, | Hello | Hi there,
To whom it may concern: | Good morning. | Greetings, | Sirs: | Mr. President, | Attn: Office of the Clerk | Hey all,
Thank you. | Thanks! | Many thanks in advance. | Thank you for your time and consideration. | Thanks for listening.
Thank you for the opportunity to comment on the proposed rule. | Thank you for reading my comment.
We appreciate the chance to submit these comments on the draft transport plan. | I appreciate your attention.
Thank you for considering my views on this important matter. | Thanks for letting me have my say.
I look forward to your reply. | Please contact me if you have any questions. | Have a nice day. | God bless.
Please do not hesitate to call our office for further information. | I hope this finds you well. | Sincerely,
Yours faithfully, | Kind regards, Jane Doe | Respectfully submitted, | Best wishes | Cheers, Sam | Sincerely, John Roe
Regards, | Jane Doe | Richard Q. Public | Wei Poe, PhD | Maria Fulano, Executive Director | A concerned citizen
Vice President, Government Affairs | Anonymous | Sent from my phone | Dr. Priya Sample | 12 Example Street
Anytown, OH 12345 | PO Box 100 | Phone: 555-0100 | jane.doe@example.org | March 3, 2021 | Re: Docket No. ABC-2020-0001
RIN 1234-AB56 | Subject: Comments on the notice of proposed rulemaking | Page 2 of 4 | Please see the attached letter.
Our full comments are enclosed. | See attached file(s) | Please find our response below. | My comments are as follows:
Here are my reasons. | I have three points to make: | I am writing to comment on the proposal.
The personal information of this commenter has been removed. | Please accept these comments for the record.
My name is Jane Doe. | My name is Omar and I live in Anytown. | I am a resident of Example County. | I am a US citizen.
I am a retired teacher. | I'm a nurse at a rural hospital. | I am a graduate student in chemistry at Example University.
I'm a student. | I am a mother of three. | I am a 68 year old veteran. | I am a small business owner in Texas.
I am currently a software developer working at a large company. | I work as a bus driver. | I am a farmer and a voter.
I have lived in this town for thirty years. | I have been a pharmacist for 20 years. | I have a master's degree in law.
I am from Brazil and I study economics. | I graduated from college last year. | I'm an engineer living in California.
I am writing on behalf of the Example Tenants Association. | I am writing as a parent and a taxpayer.
We are a non-profit organisation with 4,000 members across the state. | Our association represents 300 local firms.
Founded in 1970, the Example Institute is a national research charity. | I am the director of a housing charity.
"""
_STATEMENTS = """
I strongly support this proposal. | I oppose the proposed rule. | Please withdraw it. | No! | Yes, do it.
Stop this now! | I am against the new fee. | I am in favor of this change. | I'm a supporter of the plan.
I am writing to oppose the cuts. | This is a great idea. | This is ridiculous. | Please reconsider. | Shame on you.
Do the right thing. | I agree. | I support the rule for the following reasons:
We urge the agency to reject the application. | Please do not pass this. | Parking | More trees
Potholes on Main Street | Lower taxes | Affordable housing | Health care for all | Too expensive | Better buses please
Safety | Jobs, jobs, jobs | Climate change | Noise at night | Equal rights | Friendly staff | The bus is always late.
Rents have doubled in five years. | The website is hard to use. | Nobody answers the phone.
The doctor was kind and explained everything. | The library is wonderful. | Thanks to the new lane, my trip is quicker.
Thank you for fixing the playground, my children love it. | I appreciate the longer opening hours.
I am worried about pollution in the river. | I am tired of waiting months for an appointment. | I'm afraid to walk home.
I am a nurse, and I see patients skip their medicine because of the cost. | I am a tenant and I can't afford the rent.
As a teacher, I know that large classes hurt children. | I am a student and the fee would force me to drop out.
I have been out of work for two years because the plant closed. | I lost my home in the flood. | I can't find a job.
My son has a degree and still earns the minimum wage. | My mother depends on this service. | They call me every day.
I was charged twice and never got a refund. | I have seen many shops close. | I would use the train if it ran later.
We need more police officers. | We should welcome refugees. | Our members would lose a third of their income.
Students bring skills and money to the country. | Universities depend on research funding. | Citizens deserve a vote.
Companies will move their work abroad. | Small businesses can't bear this paperwork. | Farmers need clean water.
The President has no authority to do this. | Congress rejected this in 2018. | The mayor should resign.
Senator Doe lied. | The council never listens to residents. | The Department has not explained its method.
Extend the comment period. | Section 4(b) should define "employer". | The rule would cost $2 billion over ten years.
Forty percent would lose out. | Who is going to pay for this? | Why was nobody told? | What is wrong with you people?
It is unfair to older people. | America is a land of opportunity. | Everyone deserves respect.
It would be good for the economy. | Give us a chance. | Springfield needs a new school.
Oak Road is dangerous at night. | Ban guns. | Protect wildlife. | I believe in free speech.
I hope that the plan is approved soon. | It takes time to learn a trade. | People will go hungry. | Keep it as it is.
"""
_OPENING_WORDS = 3
_WORDS_WEIGHT = 0.2


def score_courtesy(wordings: Sequence[str], vectors: np.ndarray, meaning: Meaning) -> np.ndarray:
    """The log-odds that each is a mere courtesy."""
    courtesies, statements = _examples(_COURTESIES), _examples(_STATEMENTS)
    examples = courtesies + statements
    # A vector holds mostly the subject, so the words that frame a sentence are counted too.
    frames = CountVectorizer(analyzer=_frame, binary=True, min_df=2)
    features = sparse.hstack([meaning.embed(examples), _WORDS_WEIGHT * frames.fit_transform(examples)])
    model = LogisticRegression(C=10).fit(features, np.arange(len(examples)) < len(courtesies))
    by_meaning, by_frame = np.split(model.coef_[0].astype(np.float32), [vectors.shape[1]])
    return vectors @ by_meaning + _WORDS_WEIGHT * frames.transform(wordings) @ by_frame + model.intercept_


def _examples(table: str) -> list[str]:
    return [example for line in table.strip().splitlines() for example in line.split(" | ")]


def _frame(wording: str) -> list[str]:
    words = split_words(wording)
    return [*words, *("^" + " ".join(words[:count]) for count in range(1, _OPENING_WORDS + 1))]
