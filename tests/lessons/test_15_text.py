"""The figures that lesson 15's prose, titles and alternative text quote."""

import numpy as np
from pytest import approx
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import GroupKFold, cross_val_score


def test_credit_reporting_grows_from_47_to_67_per_cent(lesson):
    mix = lesson["mix"]
    assert list(mix.loc["credit_reporting"]) == approx([0.47, 0.67], abs=0.005)
    assert list(mix.idxmin()) == ["money_transfer"] * 2
    assert len(mix) == 7


def test_the_formulas_are_scikit_learns(lesson):
    counts = lesson["past_counts"][:200]
    theirs = TfidfTransformer().fit_transform(counts).toarray()
    assert np.allclose(lesson["tf_idf_rows"](counts.toarray()), theirs)
    assert np.allclose(lesson["log_theta"], lesson["bayes"].feature_log_prob_)
    assert len(lesson["words"]) > len(lesson["past"])


def test_form_letters_are_common_and_concern_credit_reports(lesson):
    has_copy, recent = lesson["has_copy"], lesson["recent"]
    assert has_copy.mean() == approx(0.27, abs=0.005)
    assert (recent["product"][has_copy] == "credit_reporting").mean() > 0.95
    assert recent["narrative"].is_unique
    assert np.array_equal(recent["family"].duplicated(keep=False), has_copy)


def test_the_sample_has_evidence_for_two_desks(lesson):
    strongest = list(lesson["strongest"].index)
    assert (strongest[:2], strongest[-1]) == (["report", "credit"], "debt")


def test_naive_bayes_is_a_little_better_and_far_too_sure(lesson):
    chances = lesson["chances"]["Naive Bayes"]
    accuracy = np.mean(lesson["desk_names"][chances.argmax(axis=1)] == lesson["true_desks"])
    assert accuracy - 0.03 < lesson["logit_right"].mean() < accuracy < 0.9
    assert chances.max(axis=1).mean() > accuracy + 0.1


def test_the_logit_uses_company_names_and_errs_towards_the_largest_desk(lesson):
    top_words = lesson["words"][np.argsort(-lesson["logit"].coef_)[:, :6]]
    assert {"equifax", "navient"} <= set(top_words.ravel())
    assert np.mean(lesson["logit_desks"][~lesson["logit_right"]] == "credit_reporting") > 0.4


def test_usc_became_common(lesson):
    texts = (lesson[period]["narrative"] for period in ("past", "recent"))
    shares = [text.str.contains(r"\busc\b", case=False).mean() for text in texts]
    assert shares == approx([0.002, 0.125], abs=0.0005)


def test_either_repair_lowers_the_report_by_under_two_points(lesson, as_given):
    model, recent = lesson["bayes_pipeline"], lesson["recent"]
    reported = as_given("accuracy_on_new_wording")(model, recent)
    grouped = cross_val_score(
        model, recent["narrative"], recent["product"], groups=recent["family"], cv=GroupKFold(3)
    )
    assert reported == approx(0.792, abs=0.0005)
    assert reported - 0.02 < lesson["corrected"] < grouped.mean() < reported


def test_less_can_be_routed_without_the_form_letters(lesson):
    def widest_coverage(rows):
        right = lesson["logit_right"][rows][np.argsort(-lesson["logit_confidence"][rows])]
        accuracy = right.cumsum() / np.arange(1, len(right) + 1)
        return np.flatnonzero(accuracy >= 0.9).max() / len(right)

    assert 0.75 < widest_coverage(slice(None)) < 0.8
    assert 0.55 < widest_coverage(~lesson["has_copy"]) < 0.6


def test_the_router_meets_its_target_but_not_for_the_smaller_desks(lesson):
    outcome = lesson["outcome"]
    assert list(outcome.loc["All recent complaints"]) == approx([0.69, 0.93], abs=0.01)
    assert list(outcome.loc["The six smaller desks"]) == approx([0.38, 0.65], abs=0.01)


def test_unknown_words_rise_only_a_little(lesson):
    assert 0 < lesson["same_years"] < lesson["years_later"] < lesson["same_years"] + 0.01
