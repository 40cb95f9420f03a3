package dq.source;

import dq.Scratch;
import dq.engine.Content;
import dq.engine.Engine;
import dq.engine.IdSet;
import dq.engine.Selection;
import dq.kafka.KafkaSettings;
import dq.result.Samples;
import dq.result.SourceResult;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Some of a topic's records, decoded once and kept in the engine for every window that needs them. */
public final class Piece {
    /** Takes a Kafka record's value, which is null for a tombstone. */
    public interface Receiver {
        void accept(long id, long time, byte @Nullable [] bytes, int start, int end);
    }

    final Fields fields;
    final Map<Field, Content> contents;
    final Set<Field> unique;
    final String stored;
    private final SourceResult.Counts counts;
    private final Samples malformed;

    private Piece(Load load, String stored, long rows) {
        this.stored = stored;
        fields = load.fields;
        contents = load.contents;
        unique = load.unique;
        counts = load.counts(rows);
        malformed = load.rejects.samples();
    }

    /** Decodes and loads the records that are handed to the receiver. Blocks. */
    public static Piece load(Source source, Selection selection, Load.Outputs outputs, Consumer<Receiver> records) {
        try (Scratch scratch = outputs.scratch().child()) {
            Load load = new Load(source, selection, outputs, scratch);
            records.accept(load::addMessage);
            String stored = load.store();
            return new Piece(load, stored, load.spool.rows());
        }
    }

    /** Has the engine's workers read those records. Blocks. */
    public static Piece fetch(
            Source source, Selection selection, Load.Outputs outputs, KafkaSettings kafka, IdSet ids) {
        Load load = new Load(source, selection, outputs, outputs.scratch());
        // A windowed source has no since or until, so any time will do for now.
        Gathering gathered = new Slicing(load, (Workers) outputs.engine(), kafka, Instant.EPOCH).some(ids);
        return new Piece(load, gathered.stored, gathered.rows);
    }

    public SourceResult.Counts counts() {
        return counts;
    }

    public Samples malformed() {
        return malformed;
    }

    public void drop(Engine engine) {
        engine.drop(stored);
    }
}
