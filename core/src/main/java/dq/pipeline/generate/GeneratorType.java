package dq.pipeline.generate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.pipeline.RecordType;
import java.util.SplittableRandom;

/** The kinds of sample data that the generator can write. */
public enum GeneratorType {
    FRUIT,
    COUNTER,
    NGINX;

    private static final int COUNTER_BOUND = 100_000;

    /** Creates records. Not thread-safe. */
    interface Factory {
        byte[] record(long id, long millis);
    }

    Factory maker(SplittableRandom dice) {
        return switch (this) {
            case FRUIT -> new FruitGenerator(dice)::record;
            case COUNTER -> (id, millis) -> (id + "," + dice.nextInt(COUNTER_BOUND)).getBytes(UTF_8);
            case NGINX -> new NginxLogGenerator(dice)::record;
        };
    }

    /** Returns the type of record written. An nginx line is plain text until a transform parses it. */
    RecordType records() {
        return this == FRUIT ? RecordType.FRUIT : RecordType.LINES;
    }
}
