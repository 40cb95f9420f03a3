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

    Factory maker(SplittableRandom randomFor) {
        return switch (this) {
            case FRUIT -> new FruitGenerator(randomFor)::record;
            case COUNTER -> (id, millis) -> (id + "," + randomFor.nextInt(COUNTER_BOUND)).getBytes(UTF_8);
            case NGINX -> new NginxLogGenerator(randomFor)::record;
        };
    }

    /** Returns the type of record written. An nginx line is plain text until a transform parses it. */
    RecordType records() {
        return this == FRUIT ? RecordType.FRUIT : RecordType.LINES;
    }
}
