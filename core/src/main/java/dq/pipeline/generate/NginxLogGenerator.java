package dq.pipeline.generate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.pipeline.transform.NginxLogParser;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.SplittableRandom;

/** Generates the nginx access log of a fruit shop, using hosts and IP addresses reserved for documentation. */
final class NginxLogGenerator {
    private record Response(String method, String target, int status) {}

    private static final List<Response> ANSWERS = List.of(
            new Response("GET", "/?", 200),
            new Response("GET", "/fruit/apple?", 200),
            new Response("GET", "/fruit/mango?", 304),
            new Response("GET", "/fruit/quince?", 404),
            new Response("GET", "/search?q=ripe+papaya&", 200),
            new Response("POST", "/basket?", 201),
            new Response("POST", "/checkout?", 502),
            new Response("GET", "/_ubc.gif?event=view&page=caf%C3%A9&", 200),
            new Response("GET", "/_ubc.gif?event=view&page=%2Ffruit%2Fapple&", 200),
            new Response("GET", "/_ubc.gif?event=click&page=%E8%8D%94%E6%9E%9D&", 200));
    private static final List<String> REFERERS =
            List.of("-", "https://shop.example/", "https://search.example/?q=fruit");
    private static final List<String> AGENTS = List.of(
            "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0",
            "curl/8.14.1",
            "PriceWatch/2.1 (\\x22nightly\\x22)");

    private final SplittableRandom randomFor;

    NginxLogGenerator(SplittableRandom randomFor) {
        this.randomFor = randomFor;
    }

    byte[] record(long id, long millis) {
        Response response = oneOf(ANSWERS);
        return ("203.0.113." + randomFor.nextInt(1, 255) + " - - ["
                        + NginxLogParser.TIME.format(
                                Instant.ofEpochMilli(millis).atOffset(ZoneOffset.UTC)) + "] \""
                        + response.method() + " " + response.target() + "id=" + id + " HTTP/1.1\" " + response.status()
                        + " "
                        + (response.status() == 304 ? 0 : randomFor.nextInt(40, 20_000)) + " \"" + oneOf(REFERERS)
                        + "\" \""
                        + oneOf(AGENTS) + "\"")
                .getBytes(UTF_8);
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(randomFor.nextInt(choices.size()));
    }
}
