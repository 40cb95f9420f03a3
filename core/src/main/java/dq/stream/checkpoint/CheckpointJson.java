package dq.stream.checkpoint;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dq.Json;
import dq.RunException;
import dq.Spelling;
import dq.Words;
import dq.engine.IdSet;
import dq.measure.Carryover;
import dq.measure.accuracy.PairedRows;
import dq.result.Status;
import dq.result.StoredResult;
import dq.sql.InferredTypes;
import dq.stream.window.WindowCloser;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes a checkpoint's JSON file. Users keep these files for months, so a change to the format needs a new
 * version number and a reader for the old version.
 */
final class CheckpointJson {
    private static final int VERSION = 3;

    /** A member may be absent only if it is marked as optional. */
    private static final ObjectMapper MAPPER = JsonMapper.builder(Json.FACTORY.copy())
            .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL, Nulls.FAIL))
            .defaultPropertyInclusion(JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, null))
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    /** The whole file. A time that is not set is omitted. Version 2 added {@code types}, and 3 the other lists that may be absent. */
    private record Document(
            int version,
            String job,
            long window,
            long slide,
            @JsonSetter(nulls = Nulls.SET) @Nullable Long floor,
            @JsonSetter(nulls = Nulls.SET) @Nullable Long reported,
            @JsonSetter(nulls = Nulls.SET) @Nullable Long lastAside,
            @JsonSetter(nulls = Nulls.SET) @Nullable Long waitingSince,
            Map<String, Source> sources,
            List<Claim> claims,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<Type> types,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<Sequence> sequences,
            @JsonSetter(nulls = Nulls.SET) @Nullable Unsent unsent) {}

    private record Source(
            String topic,
            String topicId,
            String time,
            String refused,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<Late> late,
            List<Partition> partitions) {
        static Source of(Checkpoint.Topic topic) {
            return new Source(
                    topic.name(),
                    topic.id(),
                    topic.time(),
                    topic.refused().toString(),
                    list(topic.late(), (pane, ids) -> new Late(pane, ids.toString())),
                    list(
                            topic.partitions(),
                            (number, offsets) -> new Partition(number, offsets.resume(), offsets.seen())));
        }

        Checkpoint.Topic read() {
            return new Checkpoint.Topic(
                    topic,
                    topicId,
                    time,
                    map(
                            partitions,
                            Partition::partition,
                            saved -> new PartitionCheckpoint(saved.resume(), saved.seen())),
                    IdSet.parse(refused),
                    map(late, Late::pane, kept -> IdSet.parse(kept.ids())));
        }
    }

    private record Partition(int partition, long resume, long seen) {}

    private record Late(long pane, String ids) {}

    private record Sequence(String measure, List<String> columns, List<Highest> highest) {}

    private record Highest(
            @JsonSetter(contentNulls = Nulls.SET) List<@Nullable String> per, int partition, long number) {}

    private record Claim(String measure, String target, String ids) {}

    private record Type(String source, boolean prepared, String column, String type) {}

    private record Unsent(
            long epoch,
            String status,
            String result,
            @JsonSetter(nulls = Nulls.SET) @Nullable String details,
            List<String> files) {
        static Unsent of(Checkpoint.Unsent unsent) {
            return new Unsent(unsent.epoch(), unsent.status().label(), unsent.json(), unsent.details(), unsent.files());
        }

        Checkpoint.Unsent read() {
            return new Checkpoint.Unsent(
                    epoch,
                    Spelling.choice("status", status, Status.class),
                    result,
                    requireNonNullElse(details, StoredResult.NO_DETAILS),
                    files);
        }
    }

    private CheckpointJson() {}

    static String write(Checkpoint checkpoint) {
        Checkpoint.Progress progress = checkpoint.progress();
        Document document = new Document(
                VERSION,
                checkpoint.job(),
                checkpoint.window(),
                checkpoint.slide(),
                orAbsent(checkpoint.floor()),
                orAbsent(progress.reported()),
                orAbsent(progress.lastAside()),
                orAbsent(checkpoint.waitingSince()),
                map(progress.topics().entrySet(), Map.Entry::getKey, topic -> Source.of(topic.getValue())),
                list(checkpoint.claims(), (owner, ids) -> new Claim(owner.measure(), owner.target(), ids.toString())),
                list(
                        checkpoint.types(),
                        (key, kind) -> new Type(key.source(), key.prepared(), key.column(), Spelling.word(kind))),
                list(
                        checkpoint.sequences(),
                        (sequence, all) -> new Sequence(
                                sequence.measure(),
                                sequence.columns(),
                                all.stream()
                                        .map(one -> new Highest(one.per(), one.partition(), one.number()))
                                        .toList())),
                checkpoint.unsent() == null ? null : Unsent.of(checkpoint.unsent()));
        return Json.text(json -> MAPPER.writeValue(json.useDefaultPrettyPrinter(), document)) + "\n";
    }

    /**
     * Parses the text of a checkpoint file.
     *
     * @throws RunException if the file is damaged, or has a later format version
     */
    static Checkpoint read(String file, String text, String remedy) {
        try {
            long version = MAPPER.readTree(text).path("version").asLong();
            if (version > VERSION) {
                throw new RunException(
                        file + " has format " + version + ", from a later dq than this one; use that dq");
            }
            return read(MAPPER.readValue(text, Document.class));
        } catch (JsonProcessingException | IllegalArgumentException e) {
            throw new RunException("The checkpoint is damaged. " + remedy + "\n" + file + ": " + Words.reason(e), e);
        }
    }

    private static Checkpoint read(Document saved) {
        return new Checkpoint(
                saved.job(),
                saved.window(),
                saved.slide(),
                orNever(saved.floor()),
                new Checkpoint.Progress(
                        orNever(saved.reported()),
                        orNever(saved.lastAside()),
                        map(
                                saved.sources().entrySet(),
                                Map.Entry::getKey,
                                source -> source.getValue().read())),
                orNever(saved.waitingSince()),
                map(
                        saved.claims(),
                        claim -> new PairedRows.Owner(claim.measure(), claim.target()),
                        claim -> IdSet.parse(claim.ids())),
                map(
                        saved.types(),
                        type -> new InferredTypes.Key(type.source(), type.prepared(), type.column()),
                        type -> Spelling.choice("type", type.type(), InferredTypes.Kind.class)),
                map(
                        saved.sequences(),
                        sequence -> new Carryover.Sequence(sequence.measure(), sequence.columns()),
                        sequence -> sequence.highest().stream()
                                .map(one -> new Carryover.Highest(one.per(), one.partition(), one.number()))
                                .toList()),
                saved.unsent() == null ? null : saved.unsent().read());
    }

    private static @Nullable Long orAbsent(long time) {
        return time == WindowCloser.NEVER ? null : time;
    }

    private static long orNever(@Nullable Long time) {
        return requireNonNullElse(time, WindowCloser.NEVER);
    }

    private static <K, V, T> List<T> list(Map<K, V> entries, BiFunction<K, V, T> item) {
        return entries.entrySet().stream()
                .map(entry -> item.apply(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static <T, K, V> Map<K, V> map(Collection<T> items, Function<T, K> key, Function<T, V> value) {
        return items.stream().collect(toMap(key, value, (first, last) -> last, LinkedHashMap::new));
    }
}
