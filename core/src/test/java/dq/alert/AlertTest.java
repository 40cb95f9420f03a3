package dq.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dq.InWorkspace;
import dq.Outcome;
import dq.RunException;
import dq.Servers;
import dq.UsageException;
import dq.result.Status;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(240)
class AlertTest extends InWorkspace {
    private static final String TEXT = """
            dq fruit: accuracy failed
            2026-01-31 00:00:00 UTC

            FAIL accuracy: 50% matched · 1 changed (name) · 0 missing · 0 extra
              bad is 50%, above 5%
              - id=2  name: "b" → "<!channel>&\\u001b[2J\\r\\nBcc: é"  (row 2)""";

    @AutoClose
    private final Receiver receiver = new Receiver();

    AlertTest() throws IOException {}

    private Outcome measure(String alerts) {
        return measure(alerts, "t.csv");
    }

    private Outcome measure(String alerts, String target) {
        work.file("s.csv", "id,name\n1,a\n2,b\n").file("t.csv", "id,name\n1,a\n2,\"<!channel>&\033[2J\r\nBcc: é\"\n");
        String rules = """
                name: fruit
                sources: {s: s.csv, t: ${TARGET}}
                measures: [{type: accuracy, source: s, target: t, key: [id], fail: bad > 5%}]
                alerts:
                """ + alerts.indent(2);
        return Outcome.of(
                work,
                rules.replace("${TARGET}", target).replace("${URL}", receiver.url()),
                Instant.parse("2026-01-31T00:00:00Z"));
    }

    @Test
    void eachServiceGetsItsOwnBodyWithTheDataAsText() throws Exception {
        Outcome outcome = measure("""
                - {to: "${URL}/json", headers: {Authorization: Bearer t}}
                - {to: "${URL}/slack", format: slack}
                - {to: "${URL}/robot/send?access_token=t", format: dingtalk, secret: SEC1}
                - {to: "${URL}/never", when: warn}
                """);
        assertThat(outcome.finished().status()).isEqualTo(Status.FAIL);
        assertThat(receiver.accepted).hasSize(3);
        assertThat(receiver.accepted.get(0).authorization()).isEqualTo("Bearer t");
        assertThat(receiver.each("id event measures.0.metrics.bad text").get(0))
                .isEqualTo("fruit-1769817600000 alert 1 " + TEXT);
        assertThat(receiver.each("mrkdwn text").get(1))
                .isEqualTo("false " + TEXT.replace("<!channel>&", "&lt;!channel&gt;&amp;"));
        assertThat(receiver.each("msgtype text.content").get(2)).isEqualTo("text " + TEXT);

        String signed = receiver.accepted.get(2).target();
        String timestamp = signed.replaceFirst(".*timestamp=(\\d+).*", "$1");
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec("SEC1".getBytes(UTF_8), "HmacSHA256"));
        String sign = Base64.getEncoder().encodeToString(mac.doFinal((timestamp + "\nSEC1").getBytes(UTF_8)));
        assertThat(signed)
                .isEqualTo("/robot/send?access_token=t&timestamp=" + timestamp + "&sign="
                        + URLEncoder.encode(sign, UTF_8));
    }

    @Test
    void aPassIsQuietAndARunThatCannotFinishIsNot() {
        String alert = "- {to: '${URL}', dashboard: 'https://dq.example.com/'}";
        assertThat(measure(alert, "s.csv").finished().status()).isEqualTo(Status.PASS);
        assertThat(measure(alert, "gone.csv").failure()).containsInstanceOf(RunException.class);
        work.file("other.csv", "key,name\n1,a\n");
        assertThat(measure(alert, "other.csv").failure()).containsInstanceOf(UsageException.class);
        assertThat(receiver.each("status")).containsExactly("error", "error");
        assertThat(receiver.each("text").get(0))
                .contains("gone.csv", "https://dq.example.com/jobs/fruit/runs/1769817600000");
        assertThat(receiver.each("text").get(1)).contains("has no column \"id\"");
    }

    @Test
    void aDeliveryIsRetriedAndItsFailureReportedWithoutTheSecret() {
        receiver.answers.addAll(List.of(
                new Receiver.Answer(404, "no hook at /services/secret-path"),
                new Receiver.Answer(200, "{\"errcode\":310000,\"errmsg\":\"keywords not in content\"}"),
                new Receiver.Answer(503, ""),
                new Receiver.Answer(429, "")));
        Outcome outcome = measure("""
                - "${URL}/services/secret-path"
                - {to: "${URL}/robot/send?access_token=secret-token", format: dingtalk}
                - "${URL}/patient"
                """);
        assertThat(outcome.pick("status")).isEqualTo("fail");
        assertThat(outcome.failed(RunException.class))
                .contains("Cannot send the alert to " + receiver.url() + "/…: status 404", "keywords not in content")
                .doesNotContain("secret-");
        assertThat(receiver.accepted.get(1).target()).isEqualTo("/patient");
    }

    @Test
    void mailReachesEveryRecipientAsPlainText() throws Exception {
        int port = Servers.freePort();
        String alert = "- {to: 'mailto:a@example.com,b@example.com', smtp: 'smtp://dq:%s@127.0.0.1:" + port
                + "', retry-for: 300ms}";
        assertThat(measure(alert.formatted("pass%40word")).failed(RunException.class))
                .contains("Cannot send the alert to a@example.com, b@example.com through 127.0.0.1:" + port
                        + ": Connection refused");
        ServerSetup setup = new ServerSetup(port, "127.0.0.1", "smtp");
        setup.setServerStartupTimeout(60_000);
        GreenMail server = new GreenMail(setup);
        server.start();
        try {
            server.setUser("dq@example.com", "dq", "pass@word");
            assertThat(measure(alert.formatted("wrong-word")).failed(RunException.class))
                    .contains("535")
                    .doesNotContain("wrong-word");
            assertThat(measure(alert.formatted("pass%40word")).finished().status())
                    .isEqualTo(Status.FAIL);
            assertThat(server.getReceivedMessages()).hasSize(2);
            MimeMessage mail = server.getReceivedMessages()[0];
            assertThat(mail.getSubject()).isEqualTo("dq fruit: accuracy failed");
            assertThat(mail.getHeader("From")).containsExactly("dq@example.com");
            assertThat(mail.getContentType()).startsWith("text/plain");
            assertThat(mail.getContent().toString().replace("\r\n", "\n").strip())
                    .isEqualTo(TEXT);
        } finally {
            server.stop();
        }
    }

    @Test
    void mistakesAreFoundBeforeAnyRunAndQuoteNoAddress() {
        String alerts = """
                - hooks.example.com/secret-path
                - {to: "mailto:nobody", smtp: "smtp://127.0.0.1"}
                - {to: "mailto:a@example.com", smtp: "dq:secret-word@127.0.0.1"}
                - {to: "${URL}", format: slak, when: [failed], headers: {Host: a}}
                """;
        assertThatThrownBy(() -> measure(alerts))
                .isInstanceOf(UsageException.class)
                .message()
                .contains(
                        ":5: an alert goes to http",
                        ":6: \"nobody\" is no e-mail",
                        ":7: smtp is smtp://",
                        "\"slack\"?",
                        "\"fail\"?",
                        "\"Host\" cannot")
                .doesNotContain("secret-");
    }

    @Test
    void teamsGetsAnAdaptiveCardWhoseTextIsNotMarkdown() {
        measure("- {to: '${URL}', format: teams, dashboard: 'https://dq.example.com'}");
        assertThat(
                        receiver.each(
                                "type attachments.0.contentType attachments.0.content.body.0.inlines.0 attachments.0.content.actions.0.type"))
                .containsExactly(
                        "message application/vnd.microsoft.card.adaptive {\"type\":\"TextRun\",\"text\":\"dq fruit: accuracy failed\",\"weight\":\"Bolder\"} Action.OpenUrl");
    }

    private void runDaily(String alerts, String... values) {
        for (int day = 0; day < values.length; day++) {
            work.file("s.csv", "id,a,b\n1," + values[day] + "\n");
            Outcome.of(
                            work,
                            """
                    name: j
                    sources: {s: s.csv}
                    measures:
                      - {name: a, type: completeness, columns: [a], owner: ann}
                      - {name: b, type: completeness, columns: [b], tags: [night]}
                    alerts: %s
                    """.formatted(alerts.replace("${URL}", receiver.url())),
                            Instant.parse("2026-01-01T00:00:00Z").plus(Duration.ofDays(day)))
                    .finished();
        }
    }

    @Test
    void pagerDutyResolvesTheIncidentThatItOpened() {
        runDaily("[{to: '${URL}', format: pagerduty, secret: KEY}]", "1,1", ",", "1,", "1,1", "1,1");
        assertThat(receiver.each("routing_key event_action payload.severity payload.source"))
                .containsExactly("KEY trigger error j", "KEY trigger error j", "KEY resolve (absent) (absent)");
        assertThat(Set.copyOf(receiver.each("dedup_key")))
                .singleElement()
                .asString()
                .startsWith("dq/j/");
    }

    @Test
    void forNeedsThatManyResultsInARowToRaiseAndToRecover() {
        runDaily("[{to: '${URL}', for: 2}]", ",1", "1,1", ",1", ",1", "1,1", "1,1", "1,1");
        assertThat(receiver.each("time title"))
                .containsExactly("2026-01-04T00:00:00Z dq j: a failed", "2026-01-06T00:00:00Z dq j: a recovered");
    }

    @Test
    void ownersAndTagsGetOnlyTheirOwnMeasures() {
        runDaily("[{to: '${URL}/ann', owners: ann}, {to: '${URL}/night', tags: night}]", ",", "1,");
        assertThat(receiver.accepted).map(Receiver.Post::target).containsExactly("/ann", "/night", "/night");
        assertThat(receiver.each("title measures.1"))
                .containsExactly("dq j: a failed (absent)", "dq j: b failed (absent)", "dq j: b failed (absent)");
    }
}
