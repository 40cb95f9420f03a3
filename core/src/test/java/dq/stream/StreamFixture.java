package dq.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.ScratchFolder;
import dq.StopSignal;
import dq.Workspace;
import dq.io.Address;
import dq.io.FolderStore;
import dq.kafka.KafkaSettings;
import dq.kafka.ReadLimit;
import dq.result.Result;
import dq.result.ResultJson;
import dq.run.RunOptions;
import dq.sink.ResultEnvelope;
import dq.spi.Progress;
import dq.spi.ReadContext;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;

/** Runs a stream to the present end over topics in memory, at a time and with a crash that the test chooses. */
final class StreamFixture implements AutoCloseable {
    /** The start of a minute. */
    static final long T0 = 1_800_000_000_000L;

    static final class Crash extends RuntimeException {}

    final Workspace work = new Workspace();
    final Map<String, Map<Integer, Long>> committed = new HashMap<>();
    final List<String> notices = new ArrayList<>();
    /** For each result, how many records of each topic had been read by then. */
    final List<Map<String, Long>> readAtEachResult = new ArrayList<>();

    private final Map<String, Long> read = new ConcurrentHashMap<>();
    private final Map<String, List<List<ConsumerRecord<byte[], byte[]>>>> topics = new HashMap<>();
    private final AtomicInteger untilCrash = new AtomicInteger(-1);
    /** If it is positive, a run is live, and is stopped once it has given so many results. */
    int liveResults;

    String rules;

    StreamFixture(String rules) {
        this.rules = rules;
    }

    private List<List<ConsumerRecord<byte[], byte[]>>> log(String topic) {
        return topics.computeIfAbsent(topic, name -> List.of(new ArrayList<>(), new ArrayList<>()));
    }

    /** Times are seconds after {@link #T0}; single quotes stand for double ones. */
    StreamFixture add(String topic, int partition, double seconds, String value) {
        return add(topic, partition, seconds, null, value);
    }

    StreamFixture add(String topic, int partition, double seconds, String key, String value) {
        List<ConsumerRecord<byte[], byte[]>> log = log(topic).get(partition);
        log.add(new ConsumerRecord<>(
                topic,
                partition,
                log.size(),
                T0 + (long) (seconds * 1000),
                TimestampType.CREATE_TIME,
                0,
                0,
                key == null ? null : key.replace('\'', '"').getBytes(UTF_8),
                value == null ? null : value.replace('\'', '"').getBytes(UTF_8),
                new RecordHeaders(),
                Optional.empty()));
        return this;
    }

    /** Makes the next run die at that poll, write or delivery. Everything after it fails too. */
    void crashAfter(int steps) {
        untilCrash.set(steps);
    }

    private void step() {
        if (untilCrash.getAndUpdate(left -> left > 0 ? left - 1 : left) == 0) {
            throw new Crash();
        }
    }

    /** Returns, for each result, the texts at those paths; m stands for the first measure's metrics. */
    List<String> run(double seconds, String paths) {
        return run(seconds).stream()
                .map(json -> Workspace.pick(Workspace.parse(json), paths.replaceAll("\\bm\\.", "measures.0.metrics.")))
                .toList();
    }

    List<String> run(double seconds) {
        ReadContext readContext = new ReadContext(
                InputStream.nullInputStream(), new KafkaSettings("127.0.0.1:1", Map.of()), Progress.NONE);
        RunOptions options = new RunOptions(
                readContext,
                Clock.fixed(Instant.ofEpochMilli(T0 + (long) (seconds * 1000)), ZoneOffset.UTC),
                OptionalLong.empty(),
                true,
                null);
        List<String> results = new ArrayList<>();
        StopSignal stop = new StopSignal();
        try (ScratchFolder scratch = ScratchFolder.create()) {
            StreamContext context = StreamContext.of(work.job(rules), options, scratch);
            StreamRun.run(
                    context,
                    mortal(FolderStore.open(context.plan().checkpoint())),
                    liveResults > 0 ? ReadLimit.FOR_EVER : ReadLimit.PRESENT_END,
                    stop,
                    listener(results, stop),
                    source -> new MemoryTap(((Address.Topic) source.address()).name()));
        } catch (Crash died) {
            notices.add("crashed");
        } finally {
            untilCrash.set(-1);
        }
        return results;
    }

    private StreamListener listener(List<String> results, StopSignal stop) {
        return new StreamListener() {
            @Override
            public void result(Result result) {
                results.add(ResultJson.of(result));
                readAtEachResult.add(Map.copyOf(read));
                if (results.size() == liveResults) {
                    stop.request();
                }
                step();
            }

            @Override
            public void resent(ResultEnvelope envelope) {
                results.add(envelope.json());
                step();
            }

            @Override
            public void status(String line) {}

            @Override
            public void notice(String line) {
                notices.add(line);
            }
        };
    }

    private FolderStore mortal(FolderStore store) {
        return (FolderStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {FolderStore.class}, (self, method, arguments) -> {
                    if (Set.of("write", "delete").contains(method.getName())) {
                        step();
                    }
                    return method.invoke(store, arguments);
                });
    }

    private final class MemoryTap implements TopicReader {
        private final String topic;
        private final Map<Integer, Long> positions = new TreeMap<>();
        private Set<Integer> paused = Set.of();

        MemoryTap(String topic) {
            this.topic = topic;
        }

        @Override
        public Extent extent() {
            return new Extent(topic + "-id", Map.of(0, 0L, 1, 0L), readableEnds(warning -> {}));
        }

        @Override
        public Map<Integer, Long> committed(String group) {
            return committed.getOrDefault(topic, Map.of());
        }

        @Override
        public Map<Integer, Long> readableEnds(Consumer<String> warnings) {
            return Map.of(0, (long) log(topic).get(0).size(), 1, (long)
                    log(topic).get(1).size());
        }

        @Override
        public Map<Integer, Long> offsetsAt(long time) {
            return log(topic).stream()
                    .flatMap(List::stream)
                    .filter(record -> record.timestamp() >= time)
                    .collect(Collectors.toMap(ConsumerRecord::partition, ConsumerRecord::offset, Math::min));
        }

        @Override
        public void follow(int partition, long offset) {
            positions.put(partition, offset);
        }

        @Override
        public void pause(Set<Integer> partitions) {
            paused = partitions;
        }

        @Override
        public Map<Integer, Long> poll(Duration wait, Consumer<ConsumerRecord<byte[], byte[]>> records) {
            step();
            Map<Integer, Long> moved = new HashMap<>();
            positions.forEach((partition, position) -> log(topic).get(partition).stream()
                    .skip(position)
                    .limit(paused.contains(partition) ? 0 : 500)
                    .forEach(record -> {
                        records.accept(record);
                        moved.put(partition, record.offset() + 1);
                    }));
            positions.putAll(moved);
            read.put(
                    topic,
                    positions.values().stream().mapToLong(Long::longValue).sum());
            return moved;
        }

        @Override
        public void close() {}
    }

    @Override
    public void close() {
        work.close();
    }
}
