from polscale_core import ScaleSettings, scale_texts
from polscale_core.analysis.descriptions import scale_methods


def said(corpus, **settings):
    return scale_methods(scale_texts(corpus, ScaleSettings(**settings)))


def test_wordfish_says_that_languages_were_scaled_apart_only_when_they_were(manifestos, planted):
    assert "each language was scaled apart" in said(manifestos, method="wordfish", intervals=False)
    assert "scaled apart" not in said(planted, method="wordfish", intervals=False)


def test_alignment_says_whose_intervals_it_borrows(manifestos):
    assert "interval under aggregation" in said(manifestos, dimension="auto", measure="alignment")
    assert "interval" not in said(manifestos, dimension="auto", measure="alignment", intervals=False).lower()
