package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeTest extends InShell {
    private static final String PLAIN = "{sources: {s: s.csv}, measures: [{type: completeness}], history: h.db}";

    private static String scheduled(String source, String schedule) {
        return "{sources: {s: '%s'}, measures: [{type: completeness}], schedule: %s}".formatted(source, schedule);
    }

    private void servedUntil(String job, String time) throws IOException {
        Files.createDirectories(shell.folder.resolve(".dq/" + job));
        shell.file(".dq/" + job + "/schedule.json", "{\"version\":1,\"served\":\"" + time + "\"}");
    }

    @Test
    void jobsThatFailDoNotStopTheOthersAndRecover() throws Exception {
        shell.file("s.csv", "id\n1\n")
                .file("good.yaml", scheduled("s.csv", "'@daily'"))
                .file("late.yaml", scheduled("late.csv", "'@daily'"))
                .file("typo.yaml", "{sources: {s: s.csv}, measures: [{type: completness}]}");
        servedUntil("good", "2026-01-01T00:00:00Z");
        servedUntil("late", "2026-01-01T00:00:00Z");
        // The clock stands just before midnight, so the jobs look at it often, and each new day is one firing.
        AtomicInteger day = new AtomicInteger(1);
        InstantSource time = () -> Instant.parse("2026-01-01T23:59:59.950Z").plus(Duration.ofDays(day.get()));
        shell.clock = time.withZone(ZoneOffset.UTC);
        try (Served served = new Served(shell, ".")) {
            Shell.eventually(() -> served.api("jobs/good", "status").equals("pass")
                    && served.api("jobs/late", "status latest.status").equals("error error"));
            assertThat(served.api("jobs", "jobs.0.status jobs.2.status")).isEqualTo("pass error");
            assertThat(Html.text(served.get("")))
                    .containsSubsequence(
                            "2 in error, 1 passed",
                            "error late Cannot read",
                            "did you mean \"completeness\"?",
                            "pass good");
            assertThat(served.get(served.api("jobs", "jobs.2.url").replace("/api/", "")))
                    .contains("mend the file");
            assertThat(served.get("health")).isEqualTo("{\"status\":\"up\"}\n");

            shell.file("late.csv", "id\n1\n");
            day.incrementAndGet();
            Shell.eventually(() ->
                    served.api("jobs/good/runs", "results.1.status results.2").equals("pass -"));
            Shell.eventually(() -> served.api("jobs/late", "status").equals("pass"));
            assertThat(served.process.soFar().out()).contains("pass   good  20");
            assertThat(served.process.soFar().err()).contains("late: Cannot read", "typo.yaml:1: unknown measure");
        }
        assertThat(shell.dq("history --config good.yaml").out()).contains("pass");
    }

    @Test
    void makesUpTheLatestMissedFiringOnce() throws Exception {
        shell.file("20260104.csv", "id\n1\n")
                .file(
                        "dq.yaml",
                        scheduled("${slice.start|yyyyMMdd}.csv", "{cron: '0 0 6 1-5 1 ? 2026', slice: {length: 1d}}"));
        servedUntil("dq", "2026-01-01T06:00:00Z");
        for (int start = 0; start < 2; start++) {
            try (Served served = new Served(shell, "")) {
                Shell.eventually(() -> served.api("jobs/dq", "activity").equals("its schedule has ended"));
                assertThat(served.api("jobs/dq/runs", "results.0.slice.start results.0.status results.1"))
                        .isEqualTo("2026-01-04T00:00:00Z pass -");
                Shell.Ran log = served.process.soFar();
                assertThat(log.out().lines()).hasSize(2 - start);
                assertThat(log.err().contains("from 2026-01-02T06:00:00Z on, and makes up the one of 2026-01-05T06"))
                        .isEqualTo(start == 0);
            }
        }
    }

    @Test
    void aFiringThatWasWaitingAtTheStopIsMadeUp() throws Exception {
        shell.file("s.csv", "id\n1\n")
                .file(
                        "dq.yaml",
                        scheduled("s.csv", "{cron: '0 0 6 1 1 ? 2026', wait-for-files: done, max-wait: 30000d}"));
        servedUntil("dq", "2025-12-31T00:00:00Z");
        try (Served served = new Served(shell, "")) {
            Shell.eventually(() -> served.api("jobs/dq", "activity").startsWith("waiting for"));
            assertThat(Html.text(served.get("jobs/dq"))).contains("no data dq", "no results yet");
        }
        try (Served served = new Served(shell.file("done", ""), "")) {
            Shell.eventually(() -> served.api("jobs/dq", "status").equals("pass"));
        }
    }

    @Test
    void servesAHistoryAsPagesJsonAndGauges() throws Exception {
        shell.file("dq.yaml", PLAIN.replace("{sources", "{name: '../a \"b\"+é', sources"));
        shell.file("s.csv", "id,n\n1,2\n").dq("measure --at 2026-01-01");
        shell.file("s.csv", "id,n\n1,2\n<7>,\n").dq("measure --at 2026-01-02");
        try (Served served = new Served(shell, "")) {
            String job = served.api("jobs", "jobs.0.url").replace("/api/", "");
            assertThat(served.api(job + "/runs?last=1&until=1767311999999", "results.0.status results.1"))
                    .isEqualTo("pass -");
            assertThat(served.api(job + "/runs/1767312000000", "result.status badRecords.completeness.0.record"))
                    .isEqualTo("fail {\"id\":\"<7>\",\"n\":null}");
            assertThat(served.get(job + "/runs/1767312000000")).contains("&lt;7&gt;", "<mark><i>null</i></mark>");

            assertThat(Html.charts(served.get(job + "?metric=completeness%2Fcolumns.n")))
                    .hasSize(3)
                    .first()
                    .extracting(chart -> Shell.pick(chart, "labels.1 links.1"))
                    .isEqualTo("2026-01-02 00:00:00 UTC: 1 ../" + job + "/runs/1767312000000#measure-completeness");
            assertThat(served.get(job + "?last=1")).contains("until&#x3D;1767225600000\">Older");

            String label = "{dq_job=\"../a \\\"b\\\"+é\"";
            assertThat(served.get("metrics").lines())
                    .contains(
                            "# TYPE dq_job_up gauge",
                            "dq_job_up" + label + "} 1",
                            "dq_job_status" + label + ",status=\"fail\"} 1",
                            "dq_job_status" + label + ",status=\"pass\"} 0",
                            "dq_result_timestamp_seconds" + label + "} 1767312000",
                            "dq_source_records" + label + ",source=\"s\",kind=\"rows\"} 2",
                            "dq_measure_value" + label + ",measure=\"completeness\",metric=\"columns.n\"} 1");

            assertThat(served.send("GET", job + "/runs/5").statusCode()).isEqualTo(404);
            assertThat(served.send("GET", "api/jobs/other").body()).contains("\"error\":\"There is no job");
            assertThat(served.send("GET", job + "?last=0").statusCode()).isEqualTo(400);
            assertThat(served.send("DELETE", job).statusCode()).isEqualTo(405);
            assertThat(served.send("HEAD", job).statusCode()).isEqualTo(200);
        }
    }

    @Test
    void aHistoryThatCannotBeReadIsItsJobsError() throws Exception {
        shell.file("a.yaml", PLAIN)
                .file("b.yaml", PLAIN.replace("h.db", "b.db"))
                .file("h.db", "no database at all");
        try (Served served = new Served(shell, "a.yaml b.yaml")) {
            assertThat(served.api("jobs", "jobs.0.status jobs.1.status")).isEqualTo("error none");
            assertThat(served.get("jobs/a")).contains("Cannot read the history");
            assertThat(served.get("metrics")).contains("dq_job_up{dq_job=\"a\"} 0", "dq_job_up{dq_job=\"b\"} 1");
        }
    }

    @Test
    void aTokenGuardsAllButHealth() throws Exception {
        shell.file("dq.yaml", PLAIN).file("token", "open:sesame\n");
        try (Served served = new Served(shell, "--token-file token")) {
            for (String path : List.of("", "api", "metrics", "jobs/dq", "jobs/other")) {
                assertThat(served.send("GET", path).statusCode()).isEqualTo(401);
            }
            assertThat(served.send("GET", "").headers().firstValue("WWW-Authenticate"))
                    .hasValue("Basic realm=\"dq\"");
            String basic = Base64.getEncoder().encodeToString("anyone:open:sesame".getBytes(UTF_8));
            Map<String, Integer> answers = Map.of(
                    "Bearer open:sesame",
                    200,
                    "Basic " + basic,
                    200,
                    "Bearer open:sesam",
                    401,
                    "Basic !",
                    401,
                    "Bearer",
                    401);
            for (Map.Entry<String, Integer> answer : answers.entrySet()) {
                assertThat(served.send("GET", "api", "Authorization", answer.getKey())
                                .statusCode())
                        .as(answer.getKey())
                        .isEqualTo(answer.getValue());
            }
            assertThat(served.get("health")).contains("up");
            assertThat(served.process.soFar().toString()).doesNotContain("sesame");
        }
    }

    @Test
    void withoutATokenItAnswersOnlyAsLocalhost() throws Exception {
        try (Served served = new Served(shell.file("dq.yaml", PLAIN), "")) {
            URI url = URI.create(served.url);
            for (String host : List.of("localhost:1", "localhost.example.com")) {
                try (Socket socket = new Socket(url.getHost(), url.getPort())) {
                    socket.getOutputStream()
                            .write(("GET /api HTTP/1.1\r\nConnection: close\r\nHost: " + host + "\r\n\r\n")
                                    .getBytes(UTF_8));
                    assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                            .startsWith(host.endsWith(".com") ? "HTTP/1.1 403" : "HTTP/1.1 200");
                }
            }
            Shell.Ran second = shell.dq("serve --port " + url.getPort());
            assertThat(second.exit()).isEqualTo(3);
            assertThat(second.err()).contains("Cannot listen on 127.0.0.1:" + url.getPort());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.yaml --host 0.0.0.0    | on 0.0.0.0 it needs a token
            a.yaml --token-file tiny | must have 8 or more
            a.yaml b.yaml            | are both the job "a"
            c.yaml                   | reads standard input
            d.yaml                   | There is no rule file
            """)
    void refusesToStart(String arguments, String words) throws IOException {
        shell.file("a.yaml", PLAIN)
                .file("b.yaml", PLAIN.replace("{sources", "{name: a, sources"))
                .file("c.yaml", scheduled("-", "'@daily'"))
                .file("tiny", "abc");
        Shell.Ran ran = shell.dq("serve --port 0 " + arguments);
        assertThat(ran.exit()).isEqualTo(2);
        assertThat(ran.err()).contains(words);
    }
}
