package dq.pipeline.generate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** Generates sample JSON records that each have an id, a fruit's name, a color and a time. Not thread-safe. */
public final class FruitGenerator {
    private static final List<String> NAMES =
            List.of("Apple", "Banana", "Cherry", "Durian", "Lichee", "Peach", "Papaya", "Lemon", "Mango", "Pitaya");
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd_HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final SplittableRandom randomFor;
    private long second = Long.MIN_VALUE;
    private String time = "";

    public FruitGenerator(SplittableRandom randomFor) {
        this.randomFor = randomFor;
    }

    public byte[] record(long id, long millis) {
        if (Math.floorDiv(millis, 1000) != second) {
            second = Math.floorDiv(millis, 1000);
            time = TIME.format(Instant.ofEpochSecond(second));
        }
        String name = NAMES.get((int) ((id - 1) % NAMES.size()));
        String color = randomFor.nextLong() < 0 ? "red" : "yellow";
        return ("{\"id\":" + id + ",\"name\":\"" + name + "\",\"color\":\"" + color + "\",\"time\":\"" + time + "\"}")
                .getBytes(UTF_8);
    }
}
