"""Mistakes in the two papers, and what in them cannot be recomputed."""

ERRATA = (
    (
        "2009, §2.5",
        "The printed Hamiltonian lacks the factors 1/√(1 + μ²) and 1/√2, and as printed it does not give the paper's "
        "own Table 1.1. Its equation 12 assumes the factors, and the models here have them.",
    ),
    (
        "2009, §3.2",
        "Double stochasticity is said to fail for narrow faces. In Table 1.1 it nearly holds for them, and fails for "
        "wide faces.",
    ),
    ("2018, Table 4", "Li & Taplin's angle is given as 2π − θ, unlike the others. Its cosine is the same."),
    (
        "2018, equation 24",
        "These values are no solution, even as negative probabilities: they give the same answer in all three "
        "conditions. The conclusion stands, since no prior puts .63 between .84 and .97.",
    ),
    (
        "2018, after equation 27",
        "Setting all phase differences to π/2 is possible only with two paths: three phases cannot all differ by π/2.",
    ),
    (
        "2009, §3.3",
        "γ is said to have one sign in all paradigms. In one convention it is +0.96 for faces and −2.09 for the "
        "prisoner's dilemma.",
    ),
    (
        "2009, equations 11 and 12",
        "Equation 11 rises only for μ_B > 1, and equation 12 only for μ_B > 0. Both leave out the dissonance term, "
        "which no γ removes from the Markov model.",
    ),
)

UNCHECKED = (
    (
        "2009, §1.2: t(25) = 2.54, 2.19 and 2.4, r = .92, and 20 and 16 of 26 participants",
        "Each participant's data are not public.",
    ),
    ("2009, Table 1.1: the proportions of G1 and G2", "They are the data from which the rest is computed."),
    ("2009, §2.1 and §2.2: the two-state models' numbers", "The copy of the paper that we worked from lacks them."),
    ("2009, §3.1: Conte et al.'s p = .017, and Townsend et al.'s quarter of participants", "No counts are given."),
    ("2018, Table 2 and equations 1 to 17", "They hold symbols only."),
    ("2018, equation 20", "The copy of the paper that we worked from lacks it."),
    ("2018, equation 23", "It gives only two of the four entries that Figure 3 needs. That network is fitted instead."),
    ("2018, §6: 21 nodes and 6,291,456 entries", "That network is not in the paper."),
)
