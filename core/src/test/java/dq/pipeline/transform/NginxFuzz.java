package dq.pipeline.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.Workspace;
import dq.io.Utf8;

/** For {@code bench/fuzz}: any line becomes a JSON object with all its fields, or is refused with a reason. */
public final class NginxFuzz {
    private NginxFuzz() {}

    public static void fuzzerTestOneInput(byte[] line) {
        byte[] json;
        try {
            json = NginxLogParser.toJson(line);
        } catch (IllegalArgumentException refused) {
            assertThat(refused).isExactlyInstanceOf(IllegalArgumentException.class);
            return;
        }
        assertThat(Utf8.isValid(json, 0, json.length)).isTrue();
        assertThat(Workspace.parse(new String(json, UTF_8))).hasSize(11);
    }
}
