"""What each card is worth, for `sim cards` and the audit.

experiments     a card denied to one seat, or taken out of a deck and put into it
roles           what the deal alone gives to a seat
blanks          whether a dealt card that costs wins does harm, or does too little
usage           how often a card is taken when it is offered, and how early
judging         which cards are out of line
mending         the number that brings a strong card into line
conduct         the whole appraisal of one player count
"""

from sim.studies.common.appraisal.conduct import Appraisal

__all__ = ["Appraisal"]
