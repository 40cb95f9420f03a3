package dq.pipeline.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dq.pipeline.TableColumns;
import dq.pipeline.TableTarget;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NginxLogParserTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String WHOLE = line("-", "GET / HTTP/1.1", "curl");

    private static String line(String user, String request, String agent) {
        return "2001:db8::7 - " + user + " [01/Sep/2026:01:30:00 +0200] \"" + request + "\" 404 5000000000 \"-\" \""
                + agent + "\"";
    }

    private static JsonNode parse(String line) throws IOException {
        return JSON.readTree(NginxLogParser.toJson(line.getBytes(UTF_8)));
    }

    @Test
    void givesEveryFieldWithTheTimeInUtcAndCountsAsNumbers() throws IOException {
        JsonNode record =
                parse(line("a [b] c", "PUT /a%20b?q=caf%C3%A9+noir HTTP/2.0", "X \\x22y\\x22") + " \"more\"\r\n");
        assertThat(record).isEqualTo(JSON.readTree("""
                {"remote_addr": "2001:db8::7", "remote_user": "a [b] c", "time": "2026-08-31T23:30:00Z", "method": "PUT",
                 "path": "/a%20b", "params": {"q": "café noir"}, "protocol": "HTTP/2.0", "status": 404,
                 "body_bytes_sent": 5000000000, "http_referer": null, "http_user_agent": "X \\"y\\""}"""));
        assertThat(record.fieldNames())
                .toIterable()
                .containsExactlyElementsOf(TableColumns.NGINX.stream()
                        .map(TableTarget.Column::name)
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            GET /?a=1&b&&a=2&c=x=y? HTTP/1.1 | GET / {"a":"1,2","b":"","c":"x=y?"} HTTP/1.1
            GET /?a=100%&b=%zz%4&c=%26%2B%2541 HTTP/1.1 | GET / {"a":"100%","b":"%zz%4","c":"&+%41"} HTTP/1.1
            GET /\\xC3\\xA9?gbk=%C0%F3 HTTP/1.1 | GET /é {"gbk":"\\\\xC0\\\\xF3"} HTTP/1.1
            GET /a b HTTP/1.0 | GET /a b {} HTTP/1.0
            GET /old | GET /old {} null
            GET /\\x5Cx22\\" HTTP/1.1 | GET /\\x22" {} HTTP/1.1
            \\x16\\x03\\x01 \\x00 | null null {} null
            `` | null null {} null
            - | null null {} null
            """)
    void readsWhateverAClientSent(String request, String expected) throws IOException {
        JsonNode record = parse(line("-", request, "-"));
        assertThat(String.join(
                        " ",
                        record.get("method").asText(),
                        record.get("path").asText(),
                        record.get("params").toString(),
                        record.get("protocol").asText()))
                .isEqualTo(expected);
    }

    @Property(seed = "1", tries = 300)
    void undoesTheEscapesOfAnyText(@ForAll String any) throws IOException {
        String text = "." + new String(any.getBytes(UTF_8), UTF_8);
        StringBuilder escaped = new StringBuilder();
        for (byte b : text.getBytes(UTF_8)) {
            boolean plain = b >= ' ' && b < 127 && b != '"' && b != '\\';
            escaped.append(
                    plain ? String.valueOf((char) b) : "\\x" + HexFormat.of().toHexDigits(b));
        }
        JsonNode record = parse(line(
                escaped.toString(), "GET /?p=" + URLEncoder.encode(text, UTF_8) + " HTTP/1.1", escaped.toString()));
        assertThat(record.get("remote_user").asText()).isEqualTo(text);
        assertThat(record.at("/params/p").asText()).isEqualTo(text);
        assertThat(record.get("http_user_agent").asText()).isEqualTo(text);
    }

    @Test
    void refusesALineThatIsCutAnywhereOrGluedToAnother() {
        for (int length = 0; length < WHOLE.length(); length++) {
            String cut = WHOLE.substring(0, length);
            assertThatIllegalArgumentException()
                    .as(cut)
                    .isThrownBy(() -> parse(cut))
                    .withMessageStartingWith("no nginx line");
        }
        assertThatIllegalArgumentException().isThrownBy(() -> parse(WHOLE + WHOLE));
        assertThatIllegalArgumentException().isThrownBy(() -> parse(WHOLE + " x\n" + WHOLE));
        assertThatIllegalArgumentException().isThrownBy(() -> parse(WHOLE.replace("01/Sep", "31/Sep")));
        assertThatIllegalArgumentException().isThrownBy(() -> parse(WHOLE.replace("404", "-44")));
    }

    /** At this length, work that grew with its square would not end. */
    @ParameterizedTest
    @ValueSource(strings = {"a=1&", "%", "\\x", " [", "] ", "%FF"})
    void readsAHugeLineOfOnePattern(String pattern) throws IOException {
        String many = pattern.repeat(1_000_000) + ".";
        assertThat(parse(line(many, "GET /?q=" + many + " HTTP/1.1", many))
                        .get("status")
                        .asInt())
                .isEqualTo(404);
    }
}
