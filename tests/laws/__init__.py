from tests.laws.joint_plays import JOINT_PLAYS
from tests.laws.plays import CONTACT_PLAYS

PLAYS = [*CONTACT_PLAYS, *JOINT_PLAYS]
