"""Lesson 13: examples, planted cases and model-written answers."""

import math

import numpy as np
import pandas as pd
from scipy import optimize, special, stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "window_bad_rate: records['charge_off_date'] <= window_end → records['charge_off_date'] < window_end": "One day of the window makes no difference to the estimate.",
    "window_bad_rate: window_end <= today → window_end < today": "One day's loans make no difference to the estimate.",
    "validation_report: shares(risks) / before → shares(risks) * before": "Deciles have equal shares, and a constant factor inside the logarithm cancels in the sum.",
    "vendor_pds: table['lender_in_state'] == 1 → table['lender_in_state'] != 1": "The logit's weight changes its sign, and the PDs stay the same.",
    "vendor_pds: table['lender_in_state'] == 1 → table['lender_in_state'] == 0": "The logit's weight changes its sign, and the PDs stay the same.",
    "vendor_pds: table['new_business'] == 1 → table['new_business'] != 1": "The logit's weight changes its sign, and the PDs stay the same.",
    "vendor_pds: table['new_business'] == 1 → table['new_business'] == 0": "The logit's weight changes its sign, and the PDs stay the same.",
    "validation_report: np.arange(1, 10) / 10 → np.arange(1, 10) / 11": "The bands are the student's choice.",
    "validation_report: np.arange(1, 10) / 10 → np.arange(1, 10) / 9": "The bands are the student's choice.",
    "validation_report: np.arange(1, 10) → np.arange(2, 10)": "The bands are the student's choice.",
    "validation_report: np.arange(1, 10) → np.arange(0, 10)": "The bands are the student's choice.",
    "validation_report: np.arange(1, 10) → np.arange(1, 11)": "The bands are the student's choice.",
    "validation_report: np.arange(1, 10) → np.arange(1, 9)": "The bands are the student's choice.",
    "validation_report: np.histogram(risks, edges)[0] + 0.5 → np.histogram(risks, edges)[0] + 1.5": "Any small count keeps an empty band finite.",
    "ks_separation: share_of_bad - share_of_good → share_of_good - share_of_bad": "The absolute value is taken.",
    "recalibration_shift: optimize.brentq(lambda s: special.expit(log_odds + s).mean() - target_rate, -10, 10) → optimize.brentq(lambda s: special.expit(log_odds + s).mean() - target_rate, -10, 11)": "The bracket still holds the root.",
    "recalibration_shift: -10 → -11": "The bracket still holds the root.",
    "recalibration_shift: optimize.brentq(lambda s: special.expit(log_odds + s).mean() - target_rate, -10, 10) → optimize.brentq(lambda s: special.expit(log_odds + s).mean() - target_rate, -10, 9)": "The bracket still holds the root.",
    "recalibration_shift: -10 → -9": "The bracket still holds the root.",
    "recalibration_shift: special.expit(log_odds + s).mean() - target_rate → target_rate - special.expit(log_odds + s).mean()": "The root is the same.",
}


# Exercise 1


def aging_records(rng, count, years, youngest, oldest, haste=1, recent_share=0):
    """Loans of these ages, in years, as they stand today, with each one's true wait for a loss."""
    today = pd.Timestamp(int(rng.integers(1990, 2070)), 1, int(rng.integers(3, 20)))
    age = np.sort(rng.uniform(youngest, oldest, count))[::-1]
    # A lender that has grown quickly made this share of its loans only lately.
    age[count - int(recent_share * count) :] /= 6
    # More haste brings the losses forward, but none comes on the day of approval.
    wait = 0.01 + 2 * years * rng.random(count) ** haste
    fails = rng.random(count) < rng.uniform(0.5, 0.85)
    recovers = ~fails & (rng.random(count) < 0.4)
    last_day = today.to_datetime64().astype("datetime64[s]")
    approved = last_day - (365.25 * age).astype("timedelta64[D]")
    charged_off = approved + (365.25 * wait).astype("timedelta64[D]")
    on_record = (fails | recovers) & (charged_off <= last_day)
    records = pd.DataFrame(
        {
            "approval_date": approved,
            "charge_off_date": np.where(on_record, charged_off, np.datetime64("NaT", "s")),
            "default": (fails & on_record).astype(int),
        }
    )
    return records, today, np.where(fails, wait, np.inf), np.where(recovers, wait, np.inf)


def one_rate(result):
    check.that(np.ndim(result) == 0, "Return one number for all the loans together.")
    check.that(np.isfinite(result), "The result is not a number. Is any loan left to count?")
    check.that(0 <= result <= 1, "Return the share as a fraction between 0 and 1.")
    return float(result)


@case("all the loans are old")
def window_bad_rate(window_bad_rate, rng):
    years = int(rng.choice([2, 4, 5]))
    records, today, loss, recovery = aging_records(rng, 3000, years, 2 * years + 1, 2 * years + 4)
    found, truth = one_rate(window_bad_rate(records, today, years)), np.mean(loss <= years)
    if abs(found - truth) < 0.004:
        return
    detail = f"It gave {found:.3f}, and the true share is {truth:.3f}."
    for symptom, sentence in [
        (
            np.mean(loss < np.inf),
            "A loan that fails after its window has closed is counted as bad. It must count as good.",
        ),
        (
            truth + np.mean(recovery <= years),
            "A loan that was repaid after a charge-off is counted as bad. The line that sets those charge-offs aside is sound.",
        ),
        (
            truth / np.mean(recovery == np.inf),
            "The loans that were repaid after a charge-off are left out. They must count as good.",
        ),
        (np.mean(loss <= 3), "The window is always three years long. Use the argument `years`."),
        (1 - truth, "That is the share of good loans."),
        (1, "Only bad loans are counted, so the share is always 1."),
    ]:
        check.that(abs(found - symptom) > 0.004, sentence, detail)
    check.that(
        False,
        "Every outcome is known here, but the result is not the share of `records` that went bad within `years` of each loan's own approval date.",
        detail,
    )


def judge_young_loans(window_bad_rate, rng, oldest, haste, recent_share=0):
    years = int(rng.choice([3, 4]))
    records, today, loss, _ = aging_records(
        rng, 16_000, years, 0, oldest * years, haste, recent_share
    )
    found, truth = one_rate(window_bad_rate(records, today, years)), np.mean(loss <= years)
    detail = f"It gave {found:.3f}, and in the end the share will be {truth:.3f}."
    check.that(
        found < truth + 0.035,
        "The estimate is still too high. Does a young loan weigh more in it if it has failed than if it is paying?",
        detail,
    )
    check.that(
        found > truth - 0.035,
        "The estimate is now too low. Are young loans counted as good, although they still have time to go bad?",
        detail,
    )


@case("many of the loans are young")
def window_bad_rate(window_bad_rate, rng):
    judge_young_loans(window_bad_rate, rng, oldest=rng.uniform(1.4, 1.7), haste=1)


@case("some loans are young, and most losses come soon after approval")
def window_bad_rate(window_bad_rate, rng):
    judge_young_loans(window_bad_rate, rng, oldest=rng.uniform(1.5, 3), haste=rng.uniform(3, 6))


@case("the lender has grown quickly, so most loans are very young")
def window_bad_rate(window_bad_rate, rng):
    judge_young_loans(window_bad_rate, rng, oldest=2, haste=1, recent_share=rng.uniform(0.75, 0.8))


def age_on(dates, records):
    return (dates - records["approval_date"]).dt.days / 365.25


def bad_within(records, years):
    return (age_on(records["charge_off_date"], records) <= years) & (records["default"] == 1)


@right
def window_bad_rate(records, today, years):
    window_end = records["approval_date"] + pd.Timedelta(days=365 * years)
    lost_on = records["charge_off_date"].where(records["default"] == 1)
    return (lost_on <= window_end)[window_end <= today].mean()


@right
def window_bad_rate(records, today, years):
    whole_vintages = records[records["approval_date"].dt.year + years < today.year]
    return bad_within(whole_vintages, years).sum() / len(whole_vintages)


@right
def window_bad_rate(records, today, years):
    # Kaplan and Meier's estimate, which uses the young loans too.
    failed = records["default"] == 1
    watched = age_on(records["charge_off_date"].where(failed, today), records)
    lost = failed.to_numpy()[np.argsort(watched.to_numpy())]
    hazards = lost / np.arange(len(lost), 0, -1)
    return 1 - np.prod(1 - hazards[np.sort(watched) <= years])


@right
def window_bad_rate(records, today, years):
    # One year of age at a time, from the loans that have completed that year.
    age, total = age_on(today, records), 0
    for year in range(1, years + 1):
        in_this_year = bad_within(records, year) & ~bad_within(records, year - 1)
        total += in_this_year[age >= year].mean()
    return total


@wrong("still have time to go bad")
def window_bad_rate(records, today, years):
    return bad_within(records, years).mean()


@wrong("still have time to go bad")
def window_bad_rate(records, today, years):
    return bad_within(records, years)[age_on(today, records) >= years / 10].mean()


@wrong("still too high")
def window_bad_rate(records, today, years):
    counted = (records["default"] == 1) | (age_on(today, records) >= years)
    return bad_within(records, years)[counted].mean()


@wrong("still too high")
def window_bad_rate(records, today, years):
    return bad_within(records, years).sum() / (age_on(today, records) >= years).sum()


@wrong("still too high")
def window_bad_rate(records, today, years):
    # A correction that suits one mix of ages and one timing of losses.
    correction = 1 if age_on(today, records).min() >= years else 1.5
    return correction * bad_within(records, years).mean()


@wrong("still have time to go bad")
def window_bad_rate(records, today, years):
    # The mean of a figure that is too high and one that is too low.
    bad = bad_within(records, years)
    return (bad[bad | (age_on(today, records) >= years)].mean() + bad.mean()) / 2


@wrong("still have time to go bad")
def window_bad_rate(records, today, years):
    age = age_on(today, records)
    return bad_within(records, years)[age >= min(years, age.quantile(0.6))].mean()


@wrong("after its window has closed")
def window_bad_rate(records, today, years):
    return records["default"][age_on(today, records) >= years].mean()


@wrong("sets those charge-offs aside")
def window_bad_rate(records, today, years):
    old = records[age_on(today, records) >= years]
    return (age_on(old["charge_off_date"], old) <= years).mean()


@wrong("Use the argument `years`")
def window_bad_rate(records, today, years):
    return bad_within(records, 3)[age_on(today, records) >= 3].mean()


@wrong("Only bad loans are counted")
def window_bad_rate(records, today, years):
    bad = bad_within(records, years)
    return bad[bad & (age_on(today, records) >= years)].mean()


@wrong("as a fraction")
def window_bad_rate(records, today, years):
    return 100 * bad_within(records, years)[age_on(today, records) >= years].mean()


# Exercise 2


def loans_in_bins(rng, names, good, bad):
    """Bin names and outcomes with these counts, in a random order."""
    bins = np.r_[np.repeat(names, good), np.repeat(names, bad)]
    order = rng.permutation(len(bins))
    return bins[order], (order >= sum(good)).astype(int)


@examples
def weights_of_evidence(rng):
    a, b, c = rng.integers(1, 3, 3)
    yield "there are two bins", *loans_in_bins(rng, ["low", "high"], [a + 3, b], [1, c + 1])
    three = ["small", "large", "missing"]
    yield "there are three bins", *loans_in_bins(rng, three, [a, 5, b + 1], [c + 1, 1, a])
    yield "a bin has no bad loans", *loans_in_bins(rng, three, [b + 2, a, 3], [0, c + 1, 1])
    yield "a bin has no good loans", *loans_in_bins(rng, ["x", "y"], [c + 4, 0], [a, b])


def bin_counts(bins, defaulted):
    counts = pd.crosstab(bins, defaulted)
    return counts[0], counts[1]


def evidence_of(good, bad, log=np.log):
    woe = log(good / bad)
    return woe.to_dict(), ((good - bad) * woe).sum()


def smoothed(counts):
    return (counts + 0.5) / (counts + 0.5).sum()


@right
def weights_of_evidence(bins, defaulted):
    good = {name: sum(defaulted[bins == name] == 0) + 0.5 for name in set(bins)}
    bad = {name: sum(defaulted[bins == name]) + 0.5 for name in set(bins)}
    goods, bads = sum(good.values()), sum(bad.values())
    woe = {name: math.log(good[name] / bad[name]) - math.log(goods / bads) for name in good}
    return woe, sum((good[name] / goods - bad[name] / bads) * woe[name] for name in woe)


@right
def weights_of_evidence(bins, defaulted):
    by_bin = pd.Series(defaulted).groupby(bins)
    good, bad = smoothed(by_bin.size() - by_bin.sum()), smoothed(by_bin.sum())
    return [np.log(good) - np.log(bad), stats.entropy(good, bad) + stats.entropy(bad, good)]


@wrong("Each WoE has the wrong sign. Good loans (`defaulted == 0`) belong in the numerator.")
def weights_of_evidence(bins, defaulted):
    good, bad = bin_counts(bins, defaulted)
    return evidence_of(smoothed(bad), smoothed(good))


@wrong("The 0.5 is in the counts but not in their totals, so the shares add up to more than 1.")
def weights_of_evidence(bins, defaulted):
    good, bad = bin_counts(bins, defaulted)
    return evidence_of((good + 0.5) / good.sum(), (bad + 0.5) / bad.sum())


@wrong("Each total has grown by only 0.5. It must grow by 0.5 for every bin.")
def weights_of_evidence(bins, defaulted):
    good, bad = bin_counts(bins, defaulted)
    return evidence_of((good + 0.5) / (good.sum() + 0.5), (bad + 0.5) / (bad.sum() + 0.5))


@wrong("The 0.5 is missing, so a bin with one kind of loan has an infinite WoE.")
def weights_of_evidence(bins, defaulted):
    good, bad = bin_counts(bins, defaulted)
    return evidence_of(good / good.sum(), bad / bad.sum())


@wrong("Only the empty counts get the 0.5. Add it to every count.")
def weights_of_evidence(bins, defaulted):
    good, bad = (counts.astype(float).clip(lower=0.5) for counts in bin_counts(bins, defaulted))
    return evidence_of(good / good.sum(), bad / bad.sum())


@wrong("Those are shares within each bin. Find each bin's share of all good and of all bad loans.")
def weights_of_evidence(bins, defaulted):
    good, bad = bin_counts(bins, defaulted)
    return evidence_of((good + 0.5) / (good + bad + 1), (bad + 0.5) / (good + bad + 1))


@wrong("Those come from counts. Turn the good counts and the bad counts into shares first.")
def weights_of_evidence(bins, defaulted):
    good, bad = bin_counts(bins, defaulted)
    return evidence_of(good + 0.5, bad + 0.5)


@wrong("The logarithm has base 10. The WoE uses the natural logarithm.")
def weights_of_evidence(bins, defaulted):
    return evidence_of(*map(smoothed, bin_counts(bins, defaulted)), log=np.log10)


@wrong("The WoEs are right, but the IV is the mean of the bins' terms. Add them up.")
def weights_of_evidence(bins, defaulted):
    woe, iv = evidence_of(*map(smoothed, bin_counts(bins, defaulted)))
    return woe, iv / len(woe)


@wrong("All of a bin's loans are counted as good. Count only those with `defaulted == 0`.")
def weights_of_evidence(bins, defaulted):
    good, bad = bin_counts(bins, defaulted)
    return evidence_of(smoothed(good + bad), smoothed(bad))


@wrong("The WoEs are right, but they stand under the wrong names. Keep each name with its own row.")
def weights_of_evidence(bins, defaulted):
    woe, iv = evidence_of(*map(smoothed, bin_counts(bins, defaulted)))
    return dict(zip(pd.unique(bins), woe.values())), iv


@wrong(
    "Each WoE has bad loans in its numerator, where good loans belong. Also, only the empty counts get the 0.5: add it to every count."
)
def weights_of_evidence(bins, defaulted):
    good, bad = bin_counts(bins, defaulted)
    return evidence_of(np.maximum(bad, 0.5) / bad.sum(), np.maximum(good, 0.5) / good.sum())


@wrong(
    "Those are shares within each bin, and bad loans are in the numerator. Divide each bin's share of all good loans by its share of all bad loans."
)
def weights_of_evidence(bins, defaulted):
    good, bad = bin_counts(bins, defaulted)
    return evidence_of((bad + 0.5) / (good + bad + 1), (good + 0.5) / (good + bad + 1))


@wrong(
    "The shares add up to 1 within each bin, but they must do so within each outcome. Also, the good loans belong on top of the ratio."
)
def weights_of_evidence(bins, defaulted):
    good, bad = (counts + 0.5 for counts in bin_counts(bins, defaulted))
    good, bad = good / (good + bad), bad / (good + bad)
    woe = np.log(bad / good)
    return woe.to_dict(), ((good - bad) * woe).sum()


# Exercise 3


@examples
def scaled_score(rng):
    pds = rng.choice(np.arange(1, 45), 3, replace=False) / 100
    base, odds, pdo = 10 * int(rng.integers(40, 70)), *rng.integers([5, 31], [50, 60]).tolist()
    yield "a loan has exactly the base odds", np.array([0.2]), base, 4, pdo
    yield "the base odds are 1 to 1", pds, base, 1, pdo
    yield "the loans have various PDs", pds, base + 25, odds, pdo - 15
    yield "a PD is above one half", 1 - pds[:2], base, odds + 3, pdo


@right
def scaled_score(pds, base_score, base_odds, pdo):
    return [base_score + pdo * math.log2((1 / p - 1) / base_odds) for p in pds]


@right
def scaled_score(pds, base_score, base_odds, pdo):
    return base_score - pdo * (special.logit(pds) + np.log(base_odds)) / np.log(2)


@wrong("Those scores use the odds of default. Use the odds of being good, so that higher is safer.")
def scaled_score(pds, base_score, base_odds, pdo):
    return base_score + pdo * np.log2(pds / (1 - pds) / base_odds)


@wrong("The odds must grow by e, not by 2, to earn `pdo` points. The factor is not `pdo` itself.")
def scaled_score(pds, base_score, base_odds, pdo):
    return base_score + pdo * np.log((1 - pds) / pds / base_odds)


@wrong("The base score is given at odds of 1 to 1. It belongs at `base_odds`.")
def scaled_score(pds, base_score, base_odds, pdo):
    return base_score + pdo * np.log2((1 - pds) / pds)


@wrong("The base odds enter the offset with the wrong sign. Try a loan that has the base odds.")
def scaled_score(pds, base_score, base_odds, pdo):
    return base_score + pdo * np.log2((1 - pds) / pds * base_odds)


@wrong("The odds are taken as 1 / PD. They are the chance of being good divided by the PD.")
def scaled_score(pds, base_score, base_odds, pdo):
    return base_score + pdo * np.log2(1 / pds / base_odds)


@wrong("The factor is `pdo` times ln 2. It must turn a step of ln 2 into `pdo` points.")
def scaled_score(pds, base_score, base_odds, pdo):
    return base_score + pdo * np.log(2) * np.log((1 - pds) / pds / base_odds)


@wrong("The offset uses the base odds themselves. The formula needs their logarithm.")
def scaled_score(pds, base_score, base_odds, pdo):
    return base_score + pdo / np.log(2) * (np.log((1 - pds) / pds) - base_odds)


@wrong(
    "The odds are those of being bad, and the factor lacks its ln 2. Use (1 - PD) / PD, and divide `pdo` by ln 2."
)
def scaled_score(pds, base_score, base_odds, pdo):
    return base_score + pdo * np.log(pds / (1 - pds) / base_odds)


# Exercise 4


def scores_in_bands(rng, counts):
    """So many scores below 570, between 570 and 590, and above 590."""
    starts = np.repeat([550, 570, 590], counts)
    return rng.permutation(starts + rng.integers(1, 20, len(starts)))


@examples
def stability_index(rng):
    (a, b), cuts = rng.integers(1, 4, 2), np.array([570, 590])
    old, new = scores_in_bands(rng, [1, 3, a + 2]), scores_in_bands(rng, [a + 3, 2, 1])
    yield "the samples have the same size", old, new, cuts
    yield "the samples differ in size", old, scores_in_bands(rng, [b + 6, 3, 1]), cuts
    yield "a score equals a cut", np.r_[old, 570], np.r_[590, new, 590], cuts
    yield "the top band is empty in one sample", old, scores_in_bands(rng, [b + 1, 2, 0]), cuts
    yield "a band is empty in both samples", old, new[:-2], np.array([500, 570, 590])


def band_counts(development, recent, cuts, right=False):
    bands = (np.digitize(scores, cuts, right) for scores in (development, recent))
    return [np.bincount(band, minlength=len(cuts) + 1) for band in bands]


def divergence(old, new):
    return np.sum((new - old) * np.log(new / old))


@right
def stability_index(development, recent, cuts):
    return divergence(*map(smoothed, band_counts(development, recent, cuts)))


@right
def stability_index(development, recent, cuts):
    edges = [-np.inf, *cuts, np.inf]
    old, new = (pd.cut(s, edges, right=False).value_counts() + 0.5 for s in (development, recent))
    return stats.entropy(old, new) + stats.entropy(new, old)


@wrong("A score that equals a cut is counted in the band below. It belongs to the band above.")
def stability_index(development, recent, cuts):
    return divergence(*map(smoothed, band_counts(development, recent, cuts, right=True)))


@wrong("Scores below the first cut and above the last are left out. They form bands too.")
def stability_index(development, recent, cuts):
    return divergence(*(smoothed(np.histogram(s, cuts)[0]) for s in (development, recent)))


@wrong("The 0.5 is in the counts but not in their totals, so the shares add up to more than 1.")
def stability_index(development, recent, cuts):
    return divergence(*((n + 0.5) / n.sum() for n in band_counts(development, recent, cuts)))


@wrong("The 0.5 is missing, so an empty band has no finite logarithm.")
def stability_index(development, recent, cuts):
    return divergence(*(n / n.sum() for n in band_counts(development, recent, cuts)))


@wrong("That compares counts. Divide each sample's counts by their own total.")
def stability_index(development, recent, cuts):
    return divergence(*(n + 0.5 for n in band_counts(development, recent, cuts)))


@wrong("Each logarithm is weighted by the recent share. Weight it by the difference in shares.")
def stability_index(development, recent, cuts):
    old, new = map(smoothed, band_counts(development, recent, cuts))
    return stats.entropy(new, old)


@wrong("A band that is empty in both samples is left out. It gets counts of 0.5 too.")
def stability_index(development, recent, cuts):
    old, new = band_counts(development, recent, cuts)
    return divergence(smoothed(old[old + new > 0]), smoothed(new[old + new > 0]))


@wrong("Recent scores beyond the development sample's range are lost. The outer bands have no end.")
def stability_index(development, recent, cuts):
    inside = recent[(recent >= development.min()) & (recent <= development.max())]
    return divergence(*map(smoothed, band_counts(development, inside, cuts)))


@wrong("The counts are sorted by size, so different bands are compared. Keep the bands in order.")
def stability_index(development, recent, cuts):
    return divergence(*(smoothed(np.sort(n)) for n in band_counts(development, recent, cuts)))


@wrong("Scores beyond the development sample's range are lost. Use infinite outer edges.")
def stability_index(development, recent, cuts):
    edges = [min(*development, cuts[0]), *cuts, max(*development, cuts[-1])]
    return divergence(*(smoothed(np.histogram(s, edges)[0]) for s in (development, recent)))


@wrong("An empty top band is left out. Every sample needs a count for every band.")
def stability_index(development, recent, cuts):
    old, new = (smoothed(np.bincount(np.digitize(s, cuts))) for s in (development, recent))
    return divergence(old[: len(new)], new[: len(old)])


@wrong("The outer bands end at the lowest and highest development scores. They must have no end.")
def stability_index(development, recent, cuts):
    edges = [min(development), *cuts, max(development)]
    return divergence(*(smoothed(np.histogram(s, edges)[0]) for s in (development, recent)))


# Exercise 5


def graded_loans(rng, grades, sizes):
    grade, defaulted = loans_in_bins(rng, grades, sizes, [1, 1, 2])
    return grade, (0.05 * grade + rng.uniform(0, 0.08, len(grade))).round(3), defaulted


@examples
def draw_grade_backtest(rng):
    yield "the grades are 1, 2 and 3", *graded_loans(rng, [1, 2, 3], [rng.integers(5, 8), 3, 1])
    yield "some grades have no loans", *graded_loans(rng, [2, 3, 6], [4, rng.integers(5, 8), 1])


def grade_figures(grade, pds, defaulted):
    grades, place, n = np.unique(grade, return_inverse=True, return_counts=True)
    return grades, np.bincount(place, pds) / n, np.bincount(place, defaulted) / n, n


def draw_backtest(ax, grades, p, limit, observed):
    ax.plot(grades, p, "s-", label="predicted")
    ax.plot(grades, limit, label="upper limit")
    ax.scatter(grades, observed, label="observed default rate")
    ax.set(xlabel="Rating grade", ylabel="Share of loans")
    ax.legend()


@right
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    draw_backtest(ax, grades, p, p + 2.33 * (p * (1 - p) / n) ** 0.5, seen)


@right
def draw_grade_backtest(ax, grade, pds, defaulted):
    table = pd.Series(pds).groupby(grade).agg(["mean", "size"])
    table["limit"] = table["mean"] + 2.33 * np.sqrt(table.eval("mean * (1 - mean) / size"))
    table["actual"] = pd.Series(defaulted).groupby(grade).mean()
    table.drop(columns="size").plot(ax=ax, style=["-", ":", "o"], xlabel="Grade", ylabel="Rate")


@wrong("The rates are drawn in per cent. The task asks for fractions.")
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    draw_backtest(ax, grades, 100 * p, 100 * (p + 2.33 * np.sqrt(p * (1 - p) / n)), 100 * seen)


@wrong("The dots show the share of good loans. Draw the share that defaulted.")
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    draw_backtest(ax, grades, p, p + 2.33 * np.sqrt(p * (1 - p) / n), 1 - seen)


@wrong("The axes are swapped. The grades belong on the horizontal axis.")
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    ax.plot(p, grades, label="predicted")
    ax.plot(p + 2.33 * np.sqrt(p * (1 - p) / n), grades, label="upper limit")
    ax.plot(seen, grades, "o", label="observed")
    ax.set(xlabel="Default rate", ylabel="Grade")
    ax.legend()


@wrong("The grades are drawn at 0, 1, 2 and so on. Draw each grade at its own number.")
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    draw_backtest(ax, np.arange(len(grades)), p, p + 2.33 * np.sqrt(p * (1 - p) / n), seen)


@wrong("The limit lies 1.96 standard errors above the mean PD. The task's formula has 2.33.")
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    draw_backtest(ax, grades, p, p + 1.96 * np.sqrt(p * (1 - p) / n), seen)


@wrong("The limit uses the number of all loans. Each grade has its own n.")
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    draw_backtest(ax, grades, p, p + 2.33 * np.sqrt(p * (1 - p) / n.sum()), seen)


@wrong("The limit is built around the observed rate. It must come from the mean PD under test.")
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    draw_backtest(ax, grades, p, seen + 2.33 * np.sqrt(seen * (1 - seen) / n), seen)


@wrong("The limit shows only the margin. Add it to the mean PD.")
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    draw_backtest(ax, grades, p, 2.33 * np.sqrt(p * (1 - p) / n), seen)


@wrong("The margin is divided by n outside the square root. The n belongs inside it.")
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    draw_backtest(ax, grades, p, p + 2.33 * np.sqrt(p * (1 - p)) / n, seen)


@wrong("The dots show numbers of defaults. Draw each grade's default rate.")
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    draw_backtest(ax, grades, p, p + 2.33 * np.sqrt(p * (1 - p) / n), seen * n)


@wrong("The limit takes n as the number of defaults. It is the number of loans in the grade.")
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    draw_backtest(ax, grades, p, p + 2.33 * np.sqrt(p * (1 - p) / (seen * n)), seen)


@wrong("The counts are sorted by size, so a grade's limit uses another grade's n.")
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    draw_backtest(ax, grades, p, p + 2.33 * np.sqrt(p * (1 - p) / np.sort(n)[::-1]), seen)


@wrong("The limit is an average of the loans' own limits. Put the grade's mean PD in the formula.")
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    spread = grade_figures(grade, np.sqrt(pds * (1 - pds)), defaulted)[1]
    draw_backtest(ax, grades, p, p + 2.33 * spread / np.sqrt(n), seen)


@wrong("The limit uses the exact normal quantile, 2.326. The task's formula rounds it to 2.33.")
def draw_grade_backtest(ax, grade, pds, defaulted):
    grades, p, seen, n = grade_figures(grade, pds, defaulted)
    draw_backtest(ax, grades, p, p + stats.norm.ppf(0.99) * np.sqrt(p * (1 - p) / n), seen)


# Exercise 6: three development vintages, and three later ones whose behaviour is planted.

RISK_OF_TRADE = {"farm": -2, "clinic": -1, "shop": 0, "builder": 1, "cafe": 2}


def planted_book(rng, levels=(-1.5,) * 6, slopes=(0.8,) * 6, tilts=(0,) * 6, size=1500):
    """For each vintage: its log-odds of default, the effect of `trade`, and its mix of trades."""
    last_year = int(rng.integers(2011, 2019))
    mixes = [special.softmax(tilt * np.arange(5)) for tilt in tilts[: len(levels)]]
    order = rng.permutation(size * len(levels))
    vintage, trade = order // size, np.concatenate([rng.choice(5, size, p=m) for m in mixes])[order]
    risk = np.array(list(RISK_OF_TRADE.values()))[trade]
    pds = special.expit(np.take(levels, vintage) + np.take(slopes, vintage) * risk)
    book = {
        "year": last_year - 2 + vintage,
        "region": rng.choice(np.array(list("NSEW"), object), len(pds)),
        "trade": np.array(list(RISK_OF_TRADE), object)[trade],
        "default": (rng.random(len(pds)) < pds).astype(int),
    }
    return pd.DataFrame(book), last_year


def disguised(book, rng):
    """The same loans under drawn names, so that only the outcomes tell which bins are risky."""
    columns = [(name, book[name].to_numpy()) for name in ("year", "default")]
    for new_name, feature in zip(
        rng.choice(["product", "channel", "branch", "purpose"], 2, replace=False).tolist(),
        book.columns.drop(["year", "default"]),
    ):
        codes, bins = pd.factorize(book[feature])
        letters = pd.Index(rng.choice(list("ABCDEFGHJK"), len(bins), replace=False))
        columns.append((new_name, letters.take(codes)))
    return pd.DataFrame(dict(columns[place] for place in rng.permutation(4)))


def changing_book(validation_report, rng):
    """The answer's report on a book with two features, each of which matters alone in some year.

    Also returns `last_year`, and the counts by outcome, vintage and kind of loan, safest first.
    """
    last_year, vintage = int(rng.integers(2011, 2019)), rng.permutation(9000) % 6
    levels = np.array([-2.8, -2.8, -0.7, 0.6, 0.9, -0.3]) + rng.uniform(-0.2, 0.5)
    order = [0, 1, 2, *rng.permutation([3, 4, 5])]
    effects = np.array([[2.4, 1.4]] * 3 + [[2.5, 0], [0, 3], [-1, -0.5]])[order]
    effects[3:] *= rng.uniform(0.7, 1.3, (3, 1))
    mixes = np.array([[0.5, 0.5]] * 3 + [[0.7, 0.93], [0.5, 0.5], [0.3, 0.07]])[order]
    mixes[3:] += rng.uniform(-0.06, 0.06, (3, 2))
    is_risky = (rng.random((9000, 2)) < mixes[vintage]).astype(int)
    log_odds = levels[vintage] + np.sum(effects[vintage] * (is_risky - 0.5), axis=1)
    default = (rng.random(9000) < special.expit(log_odds)).astype(int)
    counts = np.zeros((2, 6, 4))
    np.add.at(counts, (default, vintage, is_risky @ [2, 1]), 1)
    book = pd.DataFrame(is_risky).assign(year=last_year - 2 + vintage, default=default)
    return validation_report(disguised(book, rng), last_year), last_year, counts


def reported(report, last_year, column, vintages=3):
    check.that(
        hasattr(report, "columns") and {"year", column} <= set(report.columns),
        "Return a DataFrame with the columns that the task names. `year` must be a column, not the index.",
        f"This step reads `year` and `{column}`.",
    )
    check.that(
        list(report["year"]) == list(range(last_year + 1, last_year + 1 + vintages)),
        "The report needs one row for each vintage after `last_year`, oldest first.",
        f"`last_year` is {last_year}, and the report's years begin {report['year'].tolist()[:7]}.",
    )
    values = report[column].to_numpy(float)
    check.that(
        np.isfinite(values).all(),
        "The report has a missing or infinite value. Look for an empty band, or for rows that do not line up.",
        f"`{column}` is {values.round(2)}.",
    )
    return values


def true_ginis(goods, bads):
    """Each vintage's Gini, from its row of counts of each kind of loan, safest first."""
    kinds = np.arange(goods.shape[1])
    order = np.sign(np.subtract.outer(kinds, kinds))
    return (bads @ order * goods).sum(axis=1) / (bads.sum(axis=1) * goods.sum(axis=1))


@case("the features predict better in some vintages than in others", step="the ranking")
def validation_report(validation_report, rng):
    report, last_year, counts = changing_book(validation_report, rng)
    ginis, truth = reported(report, last_year, "gini"), true_ginis(*counts[:, 3:])
    found = f"It gave {ginis.round(2)}, and the true Ginis are about {truth.round(2)}."
    for symptom, sentence in [
        (1, "The ranking is perfect, so the column `default` is among the features."),
        (
            -truth,
            "The Ginis have the wrong sign. Rank by the PD of class 1: a high score in points is safe, but a high PD is risky.",
        ),
        ((truth + 1) / 2, "Those are AUCs. The report asks for Ginis."),
        (
            abs(truth),
            "A negative Gini has lost its sign. Keep it: the model ranks backwards there.",
        ),
        (
            ginis[0],
            "Every vintage has about the same Gini. Use each vintage's own PDs and outcomes.",
        ),
    ]:
        check.that(not np.allclose(ginis, symptom, atol=0.06), sentence, found)
    check.that(abs(ginis).max() <= 1, "A Gini lies between −1 and 1. Do not use per cent.", found)
    check.that(
        (ginis - truth).max() < 0.2 or (ginis - truth).min() < -0.2,
        "One Gini is far above what the development vintages can teach. Are the model or its WoEs fitted on all the vintages, or on each later one?",
        found,
    )
    check.that(
        np.allclose(ginis, truth, atol=0.07),
        "The Ginis are far from the true ones. Use every feature, rank by PDs and not by labels, and keep each outcome beside its own PD.",
        found,
    )


@case("the safe kinds of business become the risky ones after `last_year`", step="the ranking")
def validation_report(validation_report, rng):
    book, last_year = planted_book(rng, slopes=(0.5, 0.5, 0.5, -1.8, -1.8, -1.8), size=400)
    ginis = reported(validation_report(disguised(book, rng), last_year), last_year, "gini")
    check.that(
        ginis.max() < -0.3,
        "A model from the early years must now rank backwards, with a negative Gini. Let no later outcome into the WoEs or the fit, and keep the Gini's sign.",
        f"It gave {ginis.round(2)}.",
    )


@case(
    "after `last_year`, one kind of business always defaults, and a new bin appears",
    step="the ranking",
)
def validation_report(validation_report, rng):
    book, last_year = planted_book(rng)
    book.loc[(book["year"] > last_year) & (book["trade"] == "shop"), "default"] = 1
    book.loc[(book["year"] == last_year + 2) & (book["region"] == "S"), "region"] = "Islands"
    ginis = reported(validation_report(disguised(book, rng), last_year), last_year, "gini")
    counts, trade = np.zeros((2, 6, 5)), pd.Index(RISK_OF_TRADE).get_indexer(book["trade"])
    np.add.at(counts, (book["default"], book["year"] - last_year + 2, trade), 1)
    truth = true_ginis(*counts[:, 3:])
    check.that(
        (ginis - truth).mean() < 0.15,
        "The model knows of a change that came after `last_year`. The WoEs are part of the model, so learn them from the development vintages alone.",
        f"It gave {ginis.round(2)}, and the early years support about {truth.round(2)}.",
    )
    check.that(
        np.allclose(ginis, truth, atol=0.1),
        "A new bin in one feature spoils the ranking. Treat it as neutral, and code every vintage with the same columns.",
        f"It gave {ginis.round(2)}.",
    )


@case("default rates and the mix of borrowers change over the years", step="the level")
def validation_report(validation_report, rng):
    report, last_year, (goods, bads) = changing_book(validation_report, rng)
    observed, predicted = (reported(report, last_year, c) for c in ("observed", "predicted"))
    loans = goods + bads
    rates = bads[3:].sum(axis=1) / loans[3:].sum(axis=1)
    check.that(
        np.allclose(observed, rates, atol=0.006),
        "`observed` must be the share of each vintage's loans that defaulted, as a fraction.",
        f"It gave {observed.round(3)}, and the shares are {rates.round(3)}.",
    )

    def learned_from(vintages):
        by_kind = bads[vintages].sum(axis=0) / loans[vintages].sum(axis=0)
        return loans[3:] @ by_kind / loans[3:].sum(axis=1)

    truth = learned_from([0, 1, 2])
    found = f"It predicted {predicted.round(2)}, and a sound model gives about {truth.round(2)}."
    for symptom, sentence in [
        (rates, "The PDs match the later default rates, so the model has seen those outcomes."),
        (learned_from(range(6)), "The model is fitted on all the vintages, later ones included."),
        (
            learned_from([0, 1]),
            "The vintage of `last_year` itself is left out of the fit.",
        ),
        (
            learned_from([2]),
            "The PDs follow the latest development vintage alone. Fit on all of them, and keep `year` out of the features.",
        ),
        (
            0,
            "The mean PDs are about 0, as the labels from `predict` are here. Average the probabilities.",
        ),
        (1 - truth, "Those are probabilities of being good. The PD belongs to class 1."),
        (
            predicted[0],
            "Every vintage has the same mean PD. Average over each vintage's own loans.",
        ),
    ]:
        check.that(not np.allclose(predicted, symptom, atol=0.025), sentence, found)
    check.that(
        not (predicted > truth + 0.12).all(),
        "Every mean PD is far too high. Are later vintages in the fit, or are the bad loans weighted or oversampled? Fit without class weights, and keep `year` out of the features.",
        found,
    )
    check.that(
        np.ptp(predicted) > 0.72 * np.ptp(truth),
        "The mean PDs move too little when the mix of borrowers changes. Does the model use every feature, and is it free to give each its full weight?",
        found,
    )
    check.that(
        np.allclose(predicted, truth, atol=0.04),
        "The mean PDs are at the wrong level. Fit once, on the development vintages, without class weights and without `year` as a feature. Average PDs, not labels.",
        found,
    )


@case("defaults jump in one vintage, and the borrowers change in others", step="the population")
def validation_report(validation_report, rng):
    # One vintage is unchanged, one is a little safer, and two running are much riskier.
    blocks = [[0], [-rng.uniform(0.25, 0.4)], [rng.uniform(0.45, 0.75)] * 2]
    tilts = np.concatenate([blocks[place] for place in rng.permutation(3)])
    levels = np.where(tilts == 0, 0, -1.5)
    book, last_year = planted_book(rng, [-1.5] * 3 + [*levels], [0.8] * 7, [0] * 3 + [*tilts])
    psi = reported(validation_report(disguised(book, rng), last_year), last_year, "psi", 4)
    # Against an even mix of five trades, this is what each planted tilt is worth.
    truth = tilts * (special.softmax(np.outer(tilts, np.arange(5)), axis=1) @ np.arange(5) - 2)
    found = f"It gave {psi.round(2)}, and the true values are about {abs(truth).round(2)}."
    [unchanged], (shifted, shifted_again) = psi[tilts == 0], psi[tilts > 0]
    check.that(
        not shifted_again < 0.1 < shifted,
        "Each vintage is compared with the one before it. Compare it with the development sample.",
        found,
    )
    check.that(
        unchanged < 0.05 or np.ptp(psi) > 1e-9,
        "Every vintage has the same PSI. Compare each vintage's own PDs with the development sample's.",
        found,
    )
    check.that(
        abs(unchanged) < 0.05,
        "The PSI is not near zero for a vintage whose borrowers are unchanged. Keep one model and one set of bands, use no outcomes, and compare every vintage with the same development sample.",
        found,
    )
    check.that(
        min(shifted, shifted_again) > 0.1,
        "The PSI misses a large shift. Take the cuts from the development PDs, and use the same cuts for every vintage.",
        found,
    )
    if np.allclose(psi, truth, rtol=0.3, atol=0.05):
        return
    check.that(
        shifted_again > 0.7 * shifted,
        "Two vintages have the same mix of borrowers, but the second has a much lower PSI. Compare every vintage with the same development sample.",
        found,
    )
    check.that(
        False,
        "The PSI has the wrong size. Check its formula, and use five to ten bands that cover every PD.",
        found,
    )


@case("a later vintage has no loans in some of the bands", step="the population")
def validation_report(validation_report, rng):
    book, last_year = planted_book(rng, levels=(-1.5,) * 5)
    book = book[book["year"] >= last_year - 1]
    year, trade, default = (book[name].to_numpy(copy=True) for name in ("year", "trade", "default"))
    # A few hopeless loans stretch the range of the development PDs, but hardly change any share.
    hopeless = np.flatnonzero((year <= last_year) & (trade == "cafe"))[:25]
    trade[hopeless], default[hopeless] = "mine", 1
    trade[year == last_year + 2] = "cafe"
    repeated = book[year == last_year + 1].assign(year=last_year + 3)
    book = pd.concat([repeated, book.assign(trade=trade, default=default)], ignore_index=True)
    psi = reported(validation_report(disguised(book, rng), last_year), last_year, "psi")
    found = f"It gave {psi.round(2)}."
    check.that(
        psi[0] < 0.2,
        "The PSI is large for a vintage that lacks only a few very risky loans. Find the cuts once, from the development PDs, and count both samples in those same bands.",
        found,
    )
    check.that(
        abs(psi[2] - psi[0]) < 0.04,
        "The first and the third vintage hold the same loans, but their PSIs differ. Keep one model, and compare every vintage with the same development sample.",
        found,
    )
    check.that(
        psi[1] > 1.8,
        "The second vintage holds only risky borrowers, so its PSI must be huge. Do not leave out the empty bands: add 0.5 to every count.",
        found,
    )


@case("defaults are rare, so all the PDs are small", step="the population")
def validation_report(validation_report, rng):
    book, last_year = planted_book(rng, levels=(-4,) * 3 + (-2,) * 2, slopes=(0.65,) * 5)
    later = book["year"] - last_year
    book.loc[(later == 1) & book["trade"].isin(["farm", "clinic", "shop"]), "trade"] = "cafe"
    # This mix has the mean risk and the variance of the old one, but another shape.
    reshaped = rng.choice(["farm", "shop", "shop", "cafe"], np.sum(later == 2))
    book.loc[later == 2, "trade"] = reshaped
    # With so few defaults, a drawn region could seem to matter, and would blur the bands.
    book["region"] = book.groupby(["year", "trade", "default"]).cumcount() % 4
    psi = reported(validation_report(disguised(book, rng), last_year), last_year, "psi", 2)
    found = f"It gave {psi.round(2)}."
    check.that(
        psi[0] > 0.4,
        "The first vintage is much riskier, but its PSI is small. Do nearly all the PDs fall into one band? Take the cuts from the development PDs.",
        found,
    )
    check.that(
        psi[1] > 0.04,  # Five bands can give little more than this.
        "Two kinds of borrower have vanished from the second vintage, but its PSI is small. Compare the shares band by band: a mean and a spread cannot show this shift.",
        found,
    )


@case("each feature keeps its shares, but their combinations change", step="the population")
def validation_report(validation_report, rng):
    last_year, first = int(rng.integers(2011, 2019)), rng.integers(4, size=2400)
    second = rng.integers(4, size=2400)
    later = np.arange(2400) >= 1800
    second[later] = 3 - first[later]  # a risky bin of one feature now meets a safe bin of the other
    default = rng.random(2400) < special.expit(rng.uniform(0.8, 1.1) * (first + second - 4))
    book = {
        "year": last_year + later,
        "region": first,
        "trade": second,
        "default": default.astype(int),
    }
    report = validation_report(disguised(pd.DataFrame(book), rng), last_year)
    [psi] = reported(report, last_year, "psi", 1)
    check.that(
        psi > 0.5,
        "The PDs have moved a long way, but the PSI is small. Does it compare the PDs of a model on all the features? The shares of single features, or the mean PD, cannot show this shift.",
        f"It gave {psi:.2f}.",
    )


@case("the features have many bins, and nothing changes", step="the population")
def validation_report(validation_report, rng):
    # A hundred combinations of bins are too many for 200 loans, whereas ten bands are not.
    last_year, (first, second) = int(rng.integers(2011, 2019)), rng.integers(10, size=(2, 800))
    book = {
        "year": last_year + (np.arange(800) >= 600),
        "region": first,
        "trade": second,
        "default": (rng.random(800) < special.expit(0.3 * (first + second - 11))).astype(int),
    }
    report = validation_report(disguised(pd.DataFrame(book), rng), last_year)
    [psi] = reported(report, last_year, "psi", 1)
    check.that(
        psi < 0.28,
        "The borrowers are unchanged, but the PSI is large. Compare five to ten bands of PDs, and not every PD or every combination of bins.",
        f"It gave {psi:.2f}.",
    )


def one_hot_pds(binned, rows, model=None):
    X = binned.drop(columns=["year", "default"])
    model = LogisticRegression() if model is None else model
    model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), model)
    return model.fit(X[rows], binned["default"][rows]).predict_proba(X)[:, 1]


def report_on(binned, last_year, pds, bands=10, previous=False):
    rows, years = [], binned["year"]
    for year in sorted(set(years[years > last_year])):
        old = pds[years == year - 1] if previous else pds[years <= last_year]
        new, bad = pds[years == year], binned["default"][years == year]
        cuts = np.quantile(old, np.arange(1, bands) / bands)
        psi = divergence(*map(smoothed, band_counts(old, new, cuts)))
        rows.append((year, 2 * roc_auc_score(bad, new) - 1, new.mean(), bad.mean(), psi))
    return pd.DataFrame(rows, columns=["year", "gini", "predicted", "observed", "psi"])


@right
def validation_report(binned, last_year):
    early, X = binned[binned["year"] <= last_year], pd.DataFrame()
    for name in binned.columns.drop(["year", "default"]):
        woe, _ = evidence_of(*map(smoothed, bin_counts(early[name], early["default"])))
        X[name] = binned[name].map(woe).fillna(0)
    model = LogisticRegression().fit(X.loc[early.index], early["default"])
    return report_on(binned, last_year, model.predict_proba(X)[:, 1], bands=5)


@right
def validation_report(binned, last_year):
    tree = DecisionTreeClassifier(min_samples_leaf=50, random_state=0)
    return report_on(binned, last_year, one_hot_pds(binned, binned["year"] <= last_year, tree))


@right
def validation_report(binned, last_year):
    X = pd.get_dummies(binned.drop(columns=["year", "default"]))
    early = binned["year"] <= last_year
    model = LogisticRegression(C=1e4, max_iter=500).fit(X[early], binned["default"][early])
    return report_on(binned, last_year, model.predict_proba(X)[:, 1], bands=8)


@right
def validation_report(binned, last_year):
    # As in class, the card is fitted on 70% of the development sample.
    drawn = np.random.default_rng(0).random(len(binned)) < 0.7
    return report_on(binned, last_year, one_hot_pds(binned, drawn & (binned["year"] <= last_year)))


@right
def validation_report(binned, last_year):
    forest = RandomForestClassifier(20, max_depth=5, random_state=0)
    return report_on(binned, last_year, one_hot_pds(binned, binned["year"] <= last_year, forest))


@wrong("Use every feature")
def validation_report(binned, last_year):
    # The default rates of the one feature that tells most.
    early = binned[binned["year"] <= last_year]
    features = binned.columns.drop(["year", "default"])
    rates = [binned[name].map(early.groupby(name)["default"].mean()) for name in features]
    return report_on(binned, last_year, max(rates, key=np.std).fillna(early["default"].mean()))


@wrong("lost its sign")
def validation_report(binned, last_year):
    report = report_on(binned, last_year, one_hot_pds(binned, binned["year"] <= last_year))
    return report.assign(gini=report["gini"].abs())


@wrong("Those are AUCs")
def validation_report(binned, last_year):
    report = report_on(binned, last_year, one_hot_pds(binned, binned["year"] <= last_year))
    return report.assign(gini=(report["gini"] + 1) / 2)


@wrong("as a fraction")
def validation_report(binned, last_year):
    report = report_on(binned, last_year, one_hot_pds(binned, binned["year"] <= last_year))
    return report.assign(observed=100 * report["observed"], predicted=100 * report["predicted"])


@wrong("one row for each vintage after `last_year`")
def validation_report(binned, last_year):
    return report_on(binned, last_year - 1, one_hot_pds(binned, binned["year"] <= last_year))


@wrong("fitted on all the vintages")
def validation_report(binned, last_year):
    return report_on(binned, last_year, one_hot_pds(binned, binned["year"] > 0))


@wrong("The WoEs are part of the model")
def validation_report(binned, last_year):
    early, X = binned["year"] <= last_year, pd.DataFrame()
    for name in binned.columns.drop(["year", "default"]):
        woe, _ = evidence_of(*map(smoothed, bin_counts(binned[name], binned["default"])))
        X[name] = binned[name].map(woe)
    model = LogisticRegression().fit(X[early], binned["default"][early])
    return report_on(binned, last_year, model.predict_proba(X)[:, 1])


@wrong("labels from `predict`")
def validation_report(binned, last_year):
    pds = one_hot_pds(binned, binned["year"] <= last_year)
    return report_on(binned, last_year, pds).assign(predicted=0.0)


@wrong("left out of the fit")
def validation_report(binned, last_year):
    return report_on(binned, last_year, one_hot_pds(binned, binned["year"] < last_year))


@wrong("among the features")
def validation_report(binned, last_year):
    leaky = binned.assign(outcome=binned["default"])
    return report_on(binned, last_year, one_hot_pds(leaky, binned["year"] <= last_year))


@wrong("without class weights")
def validation_report(binned, last_year):
    model = LogisticRegression(class_weight="balanced")
    return report_on(binned, last_year, one_hot_pds(binned, binned["year"] <= last_year, model))


@wrong("compared with the one before it")
def validation_report(binned, last_year):
    pds = one_hot_pds(binned, binned["year"] <= last_year)
    return report_on(binned, last_year, pds, previous=True)


@wrong("wrong sign")
def validation_report(binned, last_year):
    return report_on(binned, last_year, 1 - one_hot_pds(binned, binned["year"] <= last_year))


@wrong("about the same Gini")
def validation_report(binned, last_year):
    figures = {"gini": 0.26, "predicted": 0.18, "observed": 0.36, "psi": 0.2}
    return pd.DataFrame({"year": range(last_year + 1, binned["year"].max() + 1), **figures})


@wrong("count both samples in those same bands")
def validation_report(binned, last_year):
    years = binned["year"]
    pds = one_hot_pds(binned, years <= last_year)
    report = report_on(binned, last_year, pds)
    old = smoothed(np.histogram(pds[years <= last_year])[0])
    new = [smoothed(np.histogram(pds[years == year])[0]) for year in report["year"]]
    return report.assign(psi=[divergence(old, shares) for shares in new])


@wrong("with the same development sample")
def validation_report(binned, last_year):
    pds = one_hot_pds(binned, binned["year"] <= last_year)
    years = range(last_year, binned["year"].max())
    return pd.concat([report_on(binned, year, pds).head(1) for year in years])


@wrong("fall into one band")
def validation_report(binned, last_year):
    years = binned["year"]
    pds = one_hot_pds(binned, years <= last_year)
    report = report_on(binned, last_year, pds)
    old, cuts = pds[years <= last_year], np.arange(1, 10) / 10
    counts = [band_counts(old, pds[years == year], cuts) for year in report["year"]]
    return report.assign(psi=[divergence(*map(smoothed, pair)) for pair in counts])


@wrong("The shares of single features")
def validation_report(binned, last_year):
    years = binned["year"]
    report = report_on(binned, last_year, one_hot_pds(binned, years <= last_year))
    by_feature = []
    for name in binned.columns.drop(["year", "default"]):
        counts = pd.crosstab(binned[name], years.clip(lower=last_year))
        before = smoothed(counts[last_year])
        by_feature.append([divergence(before, smoothed(counts[year])) for year in report["year"]])
    return report.assign(psi=np.max(by_feature, axis=0))


@wrong("every combination of bins")
def validation_report(binned, last_year):
    years = binned["year"]
    report = report_on(binned, last_year, one_hot_pds(binned, years <= last_year))
    features = [binned[name] for name in binned.columns.drop(["year", "default"])]
    counts = pd.crosstab(features, years.clip(lower=last_year))
    before = smoothed(counts[last_year])
    return report.assign(
        psi=[divergence(before, smoothed(counts[year])) for year in report["year"]]
    )


# Exercise 7


def drawn_effects(rng):
    return rng.choice([-1, 1], 5) * rng.uniform(0.9, 1.2, 5) * [0.6, 0.8, 1, 1, 3]


def invented_loans(rng, count, effects):
    """Five things that are known at approval drive default. Trouble then changes the record."""
    amount, share = np.exp(rng.normal(11, 1, count)).round(), rng.choice([0.5, 0.75, 0.9], count)
    staff, (local, young) = rng.geometric(0.15, count), rng.integers(2, size=(2, count))
    drivers = np.c_[np.log(amount), np.log1p(staff), local, young, share]
    risk = (drivers - [11, 1.8, 0.5, 0.5, 0.7]) @ effects - 1.3
    bad = rng.random(count) < special.expit(risk)
    loans = pd.DataFrame(
        {
            "approval_date": pd.Timestamp("2003-06-02"),
            "lender_in_state": local,
            "sector": rng.choice(["construction", "manufacturing"], count),
            "new_business": young,
            "employees": staff,
            "revolving": rng.integers(2, size=count),
            "low_doc": rng.integers(2, size=count),
            "approved_amount": amount,
            "guaranteed_amount": amount * share,
            "term_months": np.where(bad, rng.integers(1, 80, count), 84),
            "disbursed_amount": amount * (1 + 0.4 * bad),
            "charge_off_date": np.where(
                bad, np.datetime64("2007-03-01"), np.datetime64("NaT", "D")
            ),
            "charged_off_principal": 0.7 * amount * bad,
            "default": bad.astype(int),
            "year": 2003,
            "guarantee": share,
        }
    )
    return loans, special.expit(risk)


def one_pd_each(result, count):
    pds = np.asarray(result, float)
    check.that(pds.shape == (count,), "Return one PD for each row of `applicants`.")
    check.that(
        len(np.unique(pds)) > 2, "The result has at most two values. Return PDs, not labels."
    )
    return pds


@case("the applicants' records are put back to the day of application")
def vendor_pds(vendor_pds, rng):
    effects = drawn_effects(rng)
    history, _ = invented_loans(rng, 600, effects)
    applicants, _ = invented_loans(rng, 200, effects)
    before = one_pd_each(vendor_pds(history, applicants), 200)
    applicants["term_months"] = 84
    on_the_day = applicants.assign(
        disbursed_amount=applicants["approved_amount"],
        default=0,
        charged_off_principal=0.0,
        charge_off_date=pd.NaT,
    )
    if np.allclose(vendor_pds(history.assign(term_months=84), on_the_day), before, atol=0.02):
        return
    check.that(
        np.allclose(vendor_pds(history, applicants), before, atol=0.02),
        "The fault remains: the PDs depend on a column that can be rewritten after approval, as when a borrower in trouble gets a new repayment schedule. No form of that column is safe. Compare good and bad loans in each column that the model reads.",
    )
    check.that(
        np.allclose(vendor_pds(history.assign(term_months=84), applicants), before, atol=0.02),
        "The model still learns from a column that can be rewritten after approval. It must be left out for `history` too.",
    )
    check.that(
        False,
        "The PDs depend on what happened to the applicants after approval: the amount paid out, a charge-off or the outcome itself.",
    )


@case("five features that are known at approval all matter")
def vendor_pds(vendor_pds, rng):
    effects = drawn_effects(rng)
    history, _ = invented_loans(rng, 6000, effects)
    applicants, truth = invented_loans(rng, 400, effects)
    pds = one_pd_each(vendor_pds(history, applicants), 400)
    check.that(
        np.mean(abs(1 - pds - truth)) > 0.15,
        "The safest applicants get the highest PDs. Return the probability of class 1.",
    )
    sound = ["approved_amount", "employees", "lender_in_state", "new_business", "guarantee"]
    known = np.c_[applicants[sound].rank(pct=True), np.ones(400)]
    found, true = np.linalg.lstsq(known, np.c_[pds, truth])[0][:5].T
    for name, strength in zip(sound, found / true):
        check.that(
            strength > 0.4,
            "A sound feature has lost its effect. Keep those that are known at approval and have an ordinary influence, and learn their weights from `history`.",
            f"Look at `{name}`.",
        )
    check.that(
        abs(pds.mean() - truth.mean()) < 0.04,
        "The PDs are at the wrong level. Do not reweight or rescale them.",
        f"Their mean is {pds.mean():.2f}, and the true mean is {truth.mean():.2f}.",
    )


AT_APPROVAL = ["approved_amount", "employees", "lender_in_state", "new_business", "guarantee"]


def logit_on(columns, history, applicants):
    model = make_pipeline(StandardScaler(), LogisticRegression())
    model.fit(np.log1p(history[columns]), history["default"])
    return model.predict_proba(np.log1p(applicants[columns]))[:, 1]


@right
def vendor_pds(history, applicants):
    return logit_on(AT_APPROVAL, history, applicants)


@right
def vendor_pds(history, applicants):
    return pd.Series(logit_on([*AT_APPROVAL, "revolving"], history, applicants))


@wrong("can be rewritten")
def vendor_pds(history, applicants):
    return logit_on([*AT_APPROVAL, "term_months"], history, applicants)


@wrong("can be rewritten")
def vendor_pds(history, applicants):
    return logit_on([*AT_APPROVAL[:4], "term_months"], history, applicants)


@wrong("still learns from")
def vendor_pds(history, applicants):
    return logit_on([*AT_APPROVAL, "term_months"], history, applicants.assign(term_months=84))


@wrong("after approval")
def vendor_pds(history, applicants):
    return logit_on([*AT_APPROVAL, "disbursed_amount"], history, applicants)


@wrong("A sound feature has lost its effect")
def vendor_pds(history, applicants):
    return logit_on(AT_APPROVAL[:4], history, applicants)


@wrong("A sound feature has lost its effect")
def vendor_pds(history, applicants):
    # Weights that are guessed, and not learned.
    risk = np.log1p(applicants[AT_APPROVAL]) @ [-0.6, -0.8, -1.4, 1.4, 5]
    return special.expit(risk - risk.mean() + special.logit(history["default"].mean()))


@wrong("probability of class 1")
def vendor_pds(history, applicants):
    return 1 - logit_on(AT_APPROVAL, history, applicants)


@wrong("not labels")
def vendor_pds(history, applicants):
    return logit_on(AT_APPROVAL, history, applicants) > 0.5


# Exercise 8


@examples(without=("ks_2samp", "kstest"))
def ks_separation(rng):
    defaulted = rng.permutation(np.arange(9) < 4).astype(int)
    score = 550 + 2 * rng.choice(30, 9, replace=False)
    yield "bad loans have low scores", score - 25 * defaulted, defaulted
    yield "bad loans have high scores", score + 35 * defaulted, defaulted
    yield "some scores tie", rng.choice([560, 580], 9), defaulted


@right
def ks_separation(score, defaulted):
    fpr, tpr, _ = roc_curve(defaulted, score)
    return np.abs(tpr - fpr).max()


@right
def ks_separation(score, defaulted):
    bad, good = score[defaulted == 1], score[defaulted == 0]
    return max(abs(np.mean(bad <= s) - np.mean(good <= s)) for s in score)


@wrong("Only gaps in which the bad loans lead are counted. Take absolute differences.")
def ks_separation(score, defaulted):
    bad, good = score[defaulted == 1], score[defaulted == 0]
    return max(np.mean(bad <= s) - np.mean(good <= s) for s in score)


@wrong("Tied loans are counted one by one. No cut-off can separate them.")
def ks_separation(score, defaulted):
    bad = defaulted[np.argsort(score)]
    return np.abs(np.cumsum(bad / bad.sum() - (1 - bad) / (1 - bad).sum())).max()


@wrong(
    "The counts are divided by the number of all loans. Bad and good loans each need their own total."
)
def ks_separation(score, defaulted):
    return max(abs(np.sum(2 * defaulted[score <= s] - 1)) for s in score) / len(score)


# Exercise 9


@examples(tol=2e-4)
def recalibration_shift(rng):
    pds = (rng.uniform(0.5, 1.5, 4) * [0.02, 0.4, 0.1, 0.2]).round(3)
    yield "all the PDs are equal", np.full(2, pds[2]), 0.3
    yield "the PDs must rise", pds, round(rng.uniform(0.35, 0.5), 2)
    yield "the PDs must fall", pds, round(rng.uniform(0.02, 0.06), 2)


@right
def recalibration_shift(pds, target_rate):
    low, high = -10, 10
    while high - low > 1e-6:
        middle = (low + high) / 2
        odds = pds / (1 - pds) * np.exp(middle)
        low, high = (middle, high) if np.mean(odds / (1 + odds)) < target_rate else (low, middle)
    return low


@right
def recalibration_shift(pds, target_rate):
    def gap(shift):
        return np.mean(pds / (pds + (1 - pds) * np.exp(-shift))) - target_rate

    return optimize.bisect(gap, -10, 10)


@wrong("That is a change in the PD itself. The shift is added to the log-odds.")
def recalibration_shift(pds, target_rate):
    return target_rate - pds.mean()


@wrong("That shift would suit one loan with the mean PD. Shift every PD first, and then average.")
def recalibration_shift(pds, target_rate):
    return special.logit(target_rate) - special.logit(pds.mean())


@wrong("That brings the mean of the log-odds to the target's. It is the mean PD that must match.")
def recalibration_shift(pds, target_rate):
    return special.logit(target_rate) - special.logit(pds).mean()
