package dq.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;

/** What the pages must show of groups, bad records, time and print. */
class PagesTest extends InBrowser {
    private static final String JOB = "name: j\nhistory: h.db\n";

    private void openReport(String flags) {
        shell.dq("measure --report r.html " + flags);
        browser.get(shell.folder.resolve("r.html").toUri().toString());
    }

    /** Returns how many pixels of a chart have the colour of a CSS variable. */
    private long pixels(int chart, String colour) {
        return (Long) browser.executeScript("""
                const probe = document.createElement("canvas").getContext("2d");
                probe.fillStyle = getComputedStyle(document.documentElement).getPropertyValue("--" + arguments[1]);
                probe.fillRect(0, 0, 1, 1);
                const wanted = new Uint32Array(probe.getImageData(0, 0, 1, 1).data.buffer)[0];
                const canvas = document.querySelectorAll(".plot canvas")[arguments[0]];
                const drawn = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
                return new Uint32Array(drawn.buffer).filter(pixel => pixel === wanted).length;
                """, chart, colour);
    }

    private List<String> pointStatuses(String caption) {
        return browser.findElements(By.cssSelector("figure:has(.plot)")).stream()
                .filter(figure -> figure.findElement(By.cssSelector("figcaption span"))
                        .getText()
                        .equals(caption))
                .map(figure ->
                        Shell.pick(figure.findElement(By.className("plot")).getDomAttribute("data-chart"), "statuses"))
                .toList();
    }

    /** Of ten shops with 100 rows each, five lack a third of their values. */
    private void measureShops() throws IOException {
        shell.file(
                        "s.csv",
                        IntStream.range(0, 1000)
                                .mapToObj(i -> "shop" + i / 100 + "," + (i < 500 && i % 100 < 33 ? "" : i))
                                .collect(joining("\n", "shop,n\n", "\n")))
                .file(
                        "dq.yaml",
                        JOB
                                + "sources: {s: s.csv}\nmeasures: [{name: c, type: completeness, by: [shop], fail: [bad > 30%, total < 1]}]");
        shell.dq("measure --at 2026-01-01T08:00:00Z");
        shell.dq("measure --at 2026-01-01T08:02:00Z");
        openReport("--at 2026-01-01T08:05:00Z");
    }

    @Test
    void groupsHaveTheirOwnLinesSharesAndSamplesAndAPointItsOwnMetricsColour() throws IOException {
        measureShops();
        assertThat(texts("figcaption span")).contains("c bad", "c bad by shop (8 of 10)");
        assertThat(texts(".legend .group")).contains("shop=shop0", "shop=shop4");
        assertThat(pointStatuses("c bad")).containsExactly("[\"pass\",\"pass\",\"pass\"]");
        assertThat(pointStatuses("c total")).containsExactly("[\"pass\",\"pass\",\"pass\"]");
        assertThat(find(".scroll tr.fail").getText()).contains("33%");
        assertThat(texts(".records li > p:first-child").stream()
                        .map(row -> (Integer.parseInt(row.replaceAll(".* ", "")) - 1) / 100)
                        .distinct())
                .hasSize(5);
        assertSound();
    }

    @Test
    void aShortChartHasSeveralTimeLabelsAndFollowsTheColourScheme() throws Exception {
        browser.executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", """
                window.labels = new Set();
                const fillText = CanvasRenderingContext2D.prototype.fillText;
                CanvasRenderingContext2D.prototype.fillText = function (...all) { labels.add(all[0]); fillText.apply(this, all); };
                """));
        measureShops();
        assertThat((Long) browser.executeScript("return [...labels].filter(text => /^08:0/.test(text)).length"))
                .isGreaterThan(2);
        assertThat(pixels(0, "line")).isPositive();
        Object light =
                browser.executeScript("return getComputedStyle(document.documentElement).getPropertyValue('--line')");
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
        assertThat(browser.executeScript(
                        "return getComputedStyle(document.documentElement).getPropertyValue('--line')"))
                .isNotEqualTo(light);
        Shell.eventually(() -> pixels(0, "line") > 0);
    }

    @Test
    void badRecordsCanBeDownloadedAndMalformedOnesAreInTheApi() throws Exception {
        shell.file("s.csv", "note,n\n" + "=cmd(),\n".repeat(30) + "ragged\n")
                .file("dq.yaml", JOB + "sources: {s: s.csv}\nmeasures: [{name: c, type: completeness}]")
                .dq("measure --at 2026-01-01");
        try (Served served = new Served(shell, "")) {
            browser.get(served.url + "jobs/j/");
            find(".runs a").click();
            assertThat(find("main").getText()).contains("dq measure --bad-records DIR");
            find("a[download='c.csv']").click();
            find("a[download='c.jsonl']").click();
            Shell.eventually(() -> Stream.of("c.csv", "c.jsonl")
                    .allMatch(name -> shell.folder.resolve(name).toFile().length() > 0));
            assertThat(shell.read("c.csv").lines()).hasSize(21).contains("incomplete,n,row 1,'=cmd(),");
            assertThat(shell.read("c.jsonl").lines().map(line -> Shell.pick(line, "record.note")))
                    .hasSize(20)
                    .containsOnly("=cmd()");
            assertThat(served.get("api/jobs/j/runs/1767225600000")).contains("ragged");
        }
    }

    @Test
    void anOpenJobPageShowsTheNextResultAndAnOldPassIsStale() throws Exception {
        shell.file("s.csv", "n\n1\n").file("dq.yaml", JOB + "sources: {s: s.csv}\nmeasures: [{type: completeness}]");
        shell.dq("measure --at " + Instant.now().minus(Duration.ofDays(58)));
        try (Served served = new Served(shell, "")) {
            browser.get(served.url + "jobs/j");
            assertThat(find("h1 .badge").getText()).containsIgnoringCase("stale");
            shell.file("s.csv", "n,m\n1,\n").dq("measure");
            assertThat(find("header.fail h1").getText()).startsWith("FAIL");
        }
    }

    @Test
    void aPhoneShowsTheKeyAndTheDifferenceOfALongNestedWideOrRenamedValue() throws IOException {
        browser.manage().window().setSize(new Dimension(400, 900));
        String wide =
                IntStream.range(0, 60).mapToObj(i -> "\"c" + i + "\":" + i).collect(joining(","));
        String row = "{" + wide + ",\"id\":7,\"text\":\"" + "x".repeat(500) + "%s\",\"deep\":{\"pad\":\""
                + "y".repeat(300) + "\",\"a\":[{\"b\":%s}]},\"%s\":\"%s\"}";
        shell.file("s.jsonl", row.formatted("OLD", 1, "name", "Ann"))
                .file("t.jsonl", row.formatted("NEW", 2, "full_name", "Anne"))
                .file(
                        "dq.yaml",
                        "sources: {s: s.jsonl, t: t.jsonl}\nmeasures: [{type: accuracy, source: s, target: t, key: [id], rename: {name: full_name}}]");
        openReport("");
        assertThat(find(".records li").getText())
                .startsWith("id=7")
                .contains("deep.a[*].b 1 → 2", "Ann → Anne")
                .containsPattern("OLD.* → .*NEW");
        assertThat(
                        browser.executeScript(
                                "return [...document.querySelectorAll('.records ins')].every(value => value.getBoundingClientRect().right <= innerWidth)"))
                .isEqualTo(true);
        find(".records summary").click();
        assertThat(find(".records details").getText()).doesNotContain("absent");
        assertSound();
    }

    @Test
    void printKeepsHistogramsWithTheirCountsAndWholeTables() throws IOException {
        String header = IntStream.range(0, 30).mapToObj(i -> "column" + i).collect(joining(","));
        shell.file("s.csv", header + "\n" + ("a value that is rather long,".repeat(29) + "x\n").repeat(17))
                .file("dq.yaml", "sources: {s: s.csv}\nmeasures: [{type: profiling}]");
        browser.manage().window().setSize(new Dimension(760, 900));
        openReport("");
        browser.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", "print"));
        assertThat(find(".bar").getText()).contains("17");
        assertThat(find(".bar").getCssValue("print-color-adjust")).isEqualTo("exact");
        assertThat(find("main").getText()).containsPattern("24 .*of 30 columns|6 more columns");
        assertThat(
                        browser.executeScript(
                                "return [...document.querySelectorAll('.scroll')].every(box => box.scrollWidth <= box.clientWidth)"))
                .isEqualTo(true);
        assertSound();
    }
}
