package dq.pipeline.transform;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dq.Json;
import dq.io.Utf8;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Converts a line of nginx's combined log format to JSON. Clients control most of a line, so it is parsed from left to
 * right without backtracking. Strings here hold one byte per character until {@link #text} decodes them.
 */
public final class NginxLogParser {
    public static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss Z", Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);

    private static final String ABSENT = "-";

    private final String line;
    private int at;

    private NginxLogParser(String line) {
        this.line = line;
    }

    /**
     * Returns the line as a JSON object.
     *
     * @throws IllegalArgumentException saying why the line is not in the combined format
     */
    static byte[] toJson(byte[] line) {
        return Json.text(new NginxLogParser(new String(line, ISO_8859_1).trim())::write)
                .getBytes(UTF_8);
    }

    private void write(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("remote_addr", text(upTo(" ", "address")));
        upTo(" ", "user");
        // A user name may contain spaces and brackets, but not an unescaped quote.
        String userAndTime = upTo("] \"", "[time] and \"request\"");
        int bracket = userAndTime.lastIndexOf(" [");
        if (bracket < 0) {
            throw missingColumnMessage("user and [time]");
        }
        json.writeStringField("remote_user", optional(userAndTime.substring(0, bracket)));
        json.writeStringField("time", time(userAndTime.substring(bracket + 2)).toString());
        writeRequest(json, unescaped(quoted("request")));
        expect(" ", "status");
        json.writeNumberField("status", number(upTo(" ", "status"), 3, "status"));
        String size = upTo(" ", "referer");
        json.writeNumberField("body_bytes_sent", size.equals(ABSENT) ? 0 : number(size, 18, "size"));
        expect("\"", "referer");
        json.writeStringField("http_referer", optional(quoted("referer")));
        expect(" \"", "user agent");
        json.writeStringField("http_user_agent", optional(quoted("user agent")));
        if ((at < line.length() && line.charAt(at) != ' ') || line.indexOf('\n') >= 0) {
            throw new IllegalArgumentException("no nginx line: it runs on into another");
        }
        json.writeEndObject();
    }

    /** Writes the request's fields. nginx also logs non-HTTP input, such as a TLS handshake on a plain port. */
    private static void writeRequest(JsonGenerator json, String request) throws IOException {
        int first = request.indexOf(' ');
        boolean http =
                first > 0 && request.chars().limit(first).allMatch(c -> (c >= 'A' && c <= 'Z') || c == '-' || c == '_');
        int last = request.lastIndexOf(' ');
        boolean versioned = http && last > first && request.startsWith("HTTP/", last + 1);
        String target = http
                ? request.substring(first + 1, versioned ? last : request.length())
                        .trim()
                : "";
        int query = target.indexOf('?');
        json.writeStringField("method", http ? request.substring(0, first) : null);
        json.writeStringField("path", http ? text(query < 0 ? target : target.substring(0, query)) : null);
        json.writeObjectFieldStart("params");
        for (Map.Entry<String, StringJoiner> param :
                params(query < 0 ? "" : target.substring(query + 1)).entrySet()) {
            json.writeStringField(param.getKey(), param.getValue().toString());
        }
        json.writeEndObject();
        json.writeStringField("protocol", versioned ? text(request.substring(last + 1)) : null);
    }

    private static Map<String, StringJoiner> params(String query) {
        Map<String, StringJoiner> params = new LinkedHashMap<>();
        for (String pair : query.split("&", -1)) {
            if (!pair.isEmpty()) {
                String[] parts = pair.split("=", 2);
                params.computeIfAbsent(decoded(parts[0]), name -> new StringJoiner(","))
                        .add(parts.length == 2 ? decoded(parts[1]) : "");
            }
        }
        return params;
    }

    /** Decodes URL escapes. URLDecoder would reject a lone percent sign, and replace bytes that are not UTF-8. */
    private static String decoded(String raw) {
        StringBuilder bytes = new StringBuilder(raw.length());
        for (int i = 0; i < raw.length(); i++) {
            char c = raw.charAt(i);
            if (c == '%' && isHexPair(raw, i + 1)) {
                bytes.append((char) HexFormat.fromHexDigits(raw, i + 1, i + 3));
                i += 2;
            } else {
                bytes.append(c == '+' ? ' ' : c);
            }
        }
        return text(bytes.toString());
    }

    private static String unescaped(String raw) {
        StringBuilder bytes = new StringBuilder(raw.length());
        for (int i = 0; i < raw.length(); i++) {
            if (raw.startsWith("\\x", i) && isHexPair(raw, i + 2)) {
                bytes.append((char) HexFormat.fromHexDigits(raw, i + 2, i + 4));
                i += 3;
            } else {
                // Apache escapes a quote or a backslash with a backslash.
                i += raw.startsWith("\\\"", i) || raw.startsWith("\\\\", i) ? 1 : 0;
                bytes.append(raw.charAt(i));
            }
        }
        return bytes.toString();
    }

    private static boolean isHexPair(String raw, int from) {
        return from + 1 < raw.length()
                && HexFormat.isHexDigit(raw.charAt(from))
                && HexFormat.isHexDigit(raw.charAt(from + 1));
    }

    private static String text(String raw) {
        byte[] bytes = raw.getBytes(ISO_8859_1);
        return Utf8.isValid(bytes, 0, bytes.length) ? new String(bytes, UTF_8) : Utf8.readable(bytes, 0, bytes.length);
    }

    private static @Nullable String optional(String raw) {
        return raw.equals(ABSENT) ? null : text(unescaped(raw));
    }

    private static Instant time(String raw) {
        try {
            return OffsetDateTime.parse(raw, TIME).toInstant();
        } catch (DateTimeParseException e) {
            throw missingColumnMessage("time such as [31/Jan/2026:08:00:00 +0000]");
        }
    }

    private static long number(String raw, int maxDigits, String what) {
        if (raw.isEmpty() || raw.length() > maxDigits || !raw.chars().allMatch(c -> c >= '0' && c <= '9')) {
            throw missingColumnMessage(what);
        }
        return Long.parseLong(raw);
    }

    private String upTo(String end, String what) {
        int found = line.indexOf(end, at);
        if (found < 0) {
            throw missingColumnMessage(what);
        }
        String part = line.substring(at, found);
        at = found + end.length();
        return part;
    }

    /** Reads from just after an opening quote to the closing quote. */
    private String quoted(String what) {
        for (int i = at; i < line.length(); i += line.charAt(i) == '\\' ? 2 : 1) {
            if (line.charAt(i) == '"') {
                String part = line.substring(at, i);
                at = i + 1;
                return part;
            }
        }
        throw missingColumnMessage("closing quote after the " + what);
    }

    private void expect(String next, String what) {
        if (!line.startsWith(next, at)) {
            throw missingColumnMessage(what);
        }
        at += next.length();
    }

    private static IllegalArgumentException missingColumnMessage(String what) {
        return new IllegalArgumentException("no nginx line: it has no " + what);
    }
}
