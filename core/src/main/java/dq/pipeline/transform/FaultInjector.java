package dq.pipeline.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dq.io.RecordReader;
import dq.pipeline.PipelineRecord;
import dq.pipeline.RecordType;
import java.io.Serializable;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Filters, converts, corrupts, drops or duplicates each record. It is stateless, so any engine can call it.
 *
 * @param records the type of record to write; nginx lines are converted to JSON
 * @param field the JSON field to corrupt; null if records are copied without being parsed
 * @param contains the text that a record must contain to be kept
 * @param seed if given, what happens to a record depends only on the seed and the record's value
 */
public record FaultInjector(
        RecordType records,
        @Nullable String field,
        double corrupt,
        double drop,
        double duplicate,
        @Nullable String contains,
        @Nullable Long seed)
        implements Serializable {
    /** What was done to a record. */
    public enum Action {
        UNCHANGED,
        CHANGED,
        WITHOUT_FIELD,
        FILTERED,
        DROPPED,
        UNREADABLE
    }

    /**
     * The result of processing one record.
     *
     * @param copies how many times to write the record
     * @param cause why the record is unreadable, if it is
     */
    public record Outcome(Action action, PipelineRecord message, int copies, String cause) {}

    public Outcome apply(PipelineRecord message) {
        byte[] value = requireNonNull(message.value);
        if (message.cutShort) {
            return new Outcome(Action.UNREADABLE, message, 0, RecordReader.TOO_LONG);
        }
        if (contains != null && !new String(value, UTF_8).contains(contains)) {
            return new Outcome(Action.FILTERED, message, 0, "");
        }
        JsonField.Span span;
        PipelineRecord converted;
        try {
            converted = records == RecordType.NGINX ? message.withValue(NginxLogParser.toJson(value)) : message;
            span = field == null ? null : JsonField.find(value, field);
        } catch (IllegalArgumentException e) {
            return new Outcome(Action.UNREADABLE, message, 0, String.valueOf(e.getMessage()));
        }
        // Draw every random number for every record, so that changing one fault's rate does not move the others.
        SplittableRandom randomFor = randomFor(value);
        boolean corrupted = randomFor.nextDouble() < corrupt;
        int digit = (int) (randomFor.nextDouble() * 10);
        int copies = randomFor.nextDouble() < duplicate ? 2 : 1;
        if (randomFor.nextDouble() < drop) {
            return new Outcome(Action.DROPPED, message, 0, "");
        }
        if (span == null) {
            return new Outcome(
                    field == null || corrupt == 0 ? Action.UNCHANGED : Action.WITHOUT_FIELD, converted, copies, "");
        }
        return corrupted
                ? new Outcome(Action.CHANGED, message.withValue(JsonField.append(value, span, "_" + digit)), copies, "")
                : new Outcome(Action.UNCHANGED, message, copies, "");
    }

    private SplittableRandom randomFor(byte[] value) {
        if (seed == null) {
            return new SplittableRandom(ThreadLocalRandom.current().nextLong());
        }
        CRC32C checksum = new CRC32C();
        checksum.update(value);
        return new SplittableRandom(new SplittableRandom(seed).nextLong() ^ checksum.getValue());
    }
}
