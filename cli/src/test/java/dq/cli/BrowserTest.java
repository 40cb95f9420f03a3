package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.interactions.Actions;

class BrowserTest extends InBrowser {
    private static final String VALUE = "<img src=x onerror=alert(1)>";

    @BeforeEach
    void measureThreeDays() throws IOException {
        shell.file("a.csv", "id,name\n1,Ann\n2,Bo\n").file("dq.yaml", """
                name: the shop
                sources: {a: a.csv, b: b.csv}
                measures: [{name: came through, type: accuracy, source: a, target: b, key: [id], fail: bad > 10%}]
                schedule: {cron: "@yearly", zone: "+08:00"}
                history: h.db
                """);
        shell.file("b.csv", "id,name\n1,Ann\n2,Bo\n").dq("measure --at 2026-01-01");
        shell.file("b.csv", "id,name\n1,Ann\n2," + VALUE + "\n").dq("measure --at 2026-01-02");
        shell.file("b.csv", "id,name\n1,Anne\n2,Bo\n").dq("measure --at 2026-01-03 --report r.html");
    }

    @ParameterizedTest
    @ValueSource(ints = {1280, 400})
    void clicksFromTheOverviewToABadRecord(int width) throws Exception {
        browser.manage().window().setSize(new Dimension(width, 900));
        try (Served served = new Served(shell, "")) {
            browser.get(served.url);
            assertThat(find(".job").getText()).contains("FAIL", "came through: bad is 50%, above 10%");
            assertSound();

            browser.findElement(By.linkText("the shop")).click();
            new Actions(browser).moveToElement(find(".u-over")).perform();
            Shell.eventually(() -> find("output").getText().equals("2026-01-02 08:00:00 +08:00: 50% (1)"));
            assertSound();

            new Actions(browser).click().perform();
            assertThat(find(":target del").getText()).isEqualTo("Bo");
            assertThat(find(":target ins").getText()).isEqualTo(VALUE);
            assertSound();

            browser.findElement(By.linkText("Jobs")).click();
            assertThat(find(".job h2").getText()).contains("the shop");
        }
    }

    @Test
    void theReportDrawsItsTrendsFromItsOneFile() {
        browser.get(shell.folder.resolve("r.html").toUri().toString());
        assertThat(browser.findElements(By.cssSelector(".plot canvas"))).hasSize(3);
        assertThat(find("ins").getText()).isEqualTo("Anne");
        assertSound();
    }
}
