package dq.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dq.http.Endpoint;
import java.net.URLDecoder;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The query parameters of a dashboard URL.
 *
 * @param last how many results to show
 * @param until the latest epoch to include
 * @param metrics the metrics to chart in addition to the default ones
 */
record QueryString(int last, long until, List<String> metrics) {
    private static final int USUAL = 50;
    private static final int MOST = 1000;

    /** Parses a raw query string. Throws an {@link HttpException} if a value is invalid. */
    static QueryString parse(@Nullable String raw) {
        long last = USUAL;
        long until = Long.MAX_VALUE;
        for (String value : values(raw, "last")) {
            last = value.matches("\\d{1,9}") ? Long.parseLong(value) : 0;
        }
        for (String value : values(raw, "until")) {
            if (!value.matches("-?\\d{1,18}")) {
                throw new HttpException(400, "until is a time in milliseconds since 1970");
            }
            until = Long.parseLong(value);
        }
        if (last < 1 || last > MOST) {
            throw new HttpException(400, "last is a number from 1 to " + MOST);
        }
        return new QueryString((int) last, until, values(raw, "metric"));
    }

    /** Returns the decoded values of one parameter of a raw query string. */
    static List<String> values(@Nullable String raw, String name) {
        return Stream.of(Objects.requireNonNullElse(raw, "").split("&", -1))
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
                .toList();
    }

    QueryString with(String metric) {
        return new QueryString(
                last, until, Stream.concat(metrics.stream(), Stream.of(metric)).toList());
    }

    /** Returns the query string, which serves as a relative link to the same page. */
    @Override
    public String toString() {
        return "?last=" + last + (until == Long.MAX_VALUE ? "" : "&until=" + until)
                + metrics.stream()
                        .map(metric -> "&metric=" + Endpoint.encoded(metric))
                        .collect(joining());
    }
}
