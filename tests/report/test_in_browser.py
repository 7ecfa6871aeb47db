import pytest

from lncsieve import annotate, evaluate


@pytest.fixture
def browser(chromium):
    chromium.implicitly_wait(30)
    yield chromium
    assert chromium.get_log("browser") == []


def column(browser, number):
    cells = browser.find_elements("css selector", f"#listing td:nth-child({number})")
    return [cell.get_attribute("textContent") for cell in cells]


def test_the_table_searches_filters_sorts_and_pages(browser, catalogue):
    table = catalogue.result.transcripts
    browser.get((catalogue.folder / "report.html").as_uri())
    lncrnas = table.filter(biotype="lncRNA")["id"].to_list()
    assert column(browser, 1) == lncrnas[:15]
    browser.find_element("id", "next").click()
    assert column(browser, 1) == lncrnas[15:30]
    for _ in range(2):
        browser.find_element("xpath", "//th/button[.='length']").click()
    assert column(browser, 6) == [f"{n:,}" for n in table["length"].sort(descending=True)[:15]]
    browser.find_element("xpath", "//option[.='protein_coding']").click()
    assert set(column(browser, 1)) == set(table.filter(biotype="protein_coding")["id"])
    browser.find_element("xpath", "//option[1]").click()
    browser.find_element("id", "search").send_keys("Divergent lncrna")
    assert set(column(browser, 1)) == set(table.filter(**{"class": "divergent"})["id"])


def test_ids_stay_text_and_nothing_is_fetched(browser, fasta, tmp_path):
    annotate(fasta.lncrnas, output=tmp_path)
    browser.get((tmp_path / "report.html").as_uri())
    assert column(browser, 1)[: len(fasta.ids)] == fasta.ids
    assert browser.title == "lncRNA catalogue: <b>&.fa"
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert (
        browser.find_element("css selector", "figure a").get_attribute("href").startswith("blob:")
    )


def test_reports_fit_a_phone(browser, catalogue, fasta, tmp_path):
    evaluate(fasta.mrnas, fasta.lncrnas, ["sieve", "lgc"], output=tmp_path)
    size = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    for folder in (catalogue.folder, tmp_path):
        browser.get((folder / "report.html").as_uri())
        assert column(browser, 1)
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
