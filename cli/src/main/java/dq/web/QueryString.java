package dq.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dq.http.Endpoint;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of an address after the question mark.
 *
 * @param last how many results
 * @param until the epoch of the latest of them, at most
 * @param metrics those to draw beside the usual ones
 */
record QueryString(int last, long until, List<String> metrics) {
    private static final int USUAL = 50;
    private static final int MOST = 1000;

    /** Throws a {@link HttpException} if a value is wrong. */
    static QueryString parse(@Nullable String raw) {
        long last = USUAL;
        long until = Long.MAX_VALUE;
        List<String> metrics = new ArrayList<>();
        for (String pair : Objects.requireNonNullElse(raw, "").split("&", -1)) {
            String value = URLDecoder.decode(pair.substring(pair.indexOf('=') + 1), UTF_8);
            if (pair.startsWith("last=")) {
                last = value.matches("\\d{1,9}") ? Long.parseLong(value) : 0;
            } else if (pair.startsWith("until=")) {
                if (!value.matches("-?\\d{1,18}")) {
                    throw new HttpException(400, "until is a time in milliseconds since 1970");
                }
                until = Long.parseLong(value);
            } else if (pair.startsWith("metric=")) {
                metrics.add(value);
            }
        }
        if (last < 1 || last > MOST) {
            throw new HttpException(400, "last is a number from 1 to " + MOST);
        }
        return new QueryString((int) last, until, metrics);
    }

    QueryString with(String metric) {
        return new QueryString(
                last, until, Stream.concat(metrics.stream(), Stream.of(metric)).toList());
    }

    /** As a link to the same page. */
    @Override
    public String toString() {
        return "?last=" + last + (until == Long.MAX_VALUE ? "" : "&until=" + until)
                + metrics.stream()
                        .map(metric -> "&metric=" + Endpoint.encoded(metric))
                        .collect(joining());
    }
}
