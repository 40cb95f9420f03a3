package dq.pipeline.transform;

import static java.util.Objects.requireNonNull;

import dq.io.Address;
import dq.kafka.KafkaClients;
import dq.kafka.ReadLimit;
import dq.kafka.TopicMetadata;
import dq.pipeline.Closer;
import dq.pipeline.GroupOffsets;
import dq.pipeline.LineInput;
import dq.pipeline.LineOutput;
import dq.pipeline.PipelineContext;
import dq.pipeline.RecordInput;
import dq.pipeline.RecordOutput;
import dq.pipeline.SourcePosition;
import dq.pipeline.TableOutput;
import dq.pipeline.TopicInput;
import dq.pipeline.TopicWriter;
import dq.pipeline.tail.PositionStore;
import dq.pipeline.tail.TailInput;
import dq.pipeline.tail.TailOptions;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Opens a transform's input and outputs, and commits with the strongest delivery guarantee that they allow. */
public final class TransformRoute implements AutoCloseable {
    private final Transform transform;
    private final PipelineContext pipelineContext;
    private final Closer closer = new Closer();
    private @Nullable RecordInput input;
    private @Nullable RecordOutput output;
    private @Nullable RecordOutput deadLetters;
    private @Nullable TopicWriter transaction;
    private @Nullable TableOutput table;
    private @Nullable PositionStore places;
    private @Nullable SourcePosition committed;
    private boolean allOrNothing;
    private boolean afterWorkers;

    public TransformRoute(Transform transform, PipelineContext pipelineContext) {
        this.transform = transform;
        this.pipelineContext = pipelineContext;
    }

    /** Opens the route as {@link #open} does, and also ends any transactions that Flink workers left open. */
    public void openAfterWorkers() {
        afterWorkers = true;
        open();
    }

    /** Opens only the outputs, for a caller that reads a file by itself. */
    public void openOutputs() {
        openOutputs(false);
    }

    private void openOutputs(boolean resumed) {
        output = table != null ? table : open(transform.to(), resumed);
        Address dead = transform.deadLetters();
        deadLetters = dead == null ? null : open(dead, resumed);
    }

    public void open() {
        TailOptions follow = transform.follow();
        if (transform.readLimit() == ReadLimit.FOR_EVER
                && (follow != null || transform.from() instanceof Address.Topic)) {
            // A continuous transform is often started at the same time as its broker.
            Stream.of(transform.from(), transform.to())
                    .filter(Address.Topic.class::isInstance)
                    .map(topic -> pipelineContext.cluster((Address.Topic) topic))
                    .forEach(clients -> clients.awaitBroker(
                            Duration.ofMinutes(1), pipelineContext.stop(), pipelineContext.warnings()));
        }
        boolean resumed = false;
        if (transform.from() instanceof Address.Topic topic) {
            resumed = openTopic(topic);
        } else if (follow != null) {
            resumed = openLog(follow);
        } else {
            read(new LineInput(transform.from(), pipelineContext.stdin(), transform.format()));
            allOrNothing = openTable(null) != null
                    && transform.from() instanceof Address.File file
                    && Files.isRegularFile(file.path());
        }
        if (table != null) {
            table.prepare();
        }
        openOutputs(resumed);
        if (places != null && !resumed && input instanceof TailInput log) {
            // Store the start. Otherwise a crash before the first commit, then a rotation, would skip this file.
            places.write(log.place());
        }
    }

    private void read(RecordInput opened) {
        input = opened;
        closer.add(opened::close);
    }

    /** Opens the output if it is a table, or returns null. A table stores a position for each group and input. */
    private @Nullable TableOutput openTable(@Nullable Object from) {
        if (transform.to() instanceof Address.ConnectorAddress address) {
            table = new TableOutput(
                    address,
                    from == null ? null : positionName(transform.group(), from),
                    transform.faults().records(),
                    transform.commitEvery());
            closer.add(table::close);
        }
        return table;
    }

    public static String positionName(String group, Object from) {
        return group + ":" + from;
    }

    /** Opens the input topic, and returns whether an earlier run has read some of it. */
    private boolean openTopic(Address.Topic topic) {
        KafkaClients clients = pipelineContext.cluster(topic);
        // The earlier run's transaction must end before its offsets are read.
        openTransaction(topic, clients);
        TableOutput keeper = openTable("kafka:" + topic.name());
        SourcePosition.Offsets stored = keeper == null
                ? null
                : keeper.storedPosition(SourcePosition.Offsets.class).orElse(new SourcePosition.Offsets("", Map.of()));
        TopicInput opened = new TopicInput(
                clients, topic.name(), transform.group(), stored, transform.readLimit(), pipelineContext.warnings());
        read(opened);
        committed = stored;
        if (stored != null && opened.resumed()) {
            // The last run may have been killed between the table's commit and the group's.
            opened.commit(stored, null);
        }
        if (opened.resumed() && opened.ended()) {
            pipelineContext
                    .warnings()
                    .accept("group " + transform.group() + " has already read all of " + topic.name()
                            + "; another --group starts again");
        }
        return opened.resumed();
    }

    /** Opens the log to be tailed, and returns whether an earlier run stored a position in it. */
    private boolean openLog(TailOptions follow) {
        TableOutput keeper = openTable(follow.log());
        Optional<SourcePosition.FilePosition> stored;
        if (keeper != null) {
            stored = keeper.storedPosition(SourcePosition.FilePosition.class);
        } else {
            places = new PositionStore(new Address.File(follow.checkpoint()));
            closer.add(places::close);
            stored = places.read();
        }
        committed = stored.orElse(null);
        read(new TailInput(follow.log(), stored.orElse(null), transform.readLimit(), pipelineContext));
        if (stored.isPresent()) {
            pipelineContext
                    .warnings()
                    .accept("going on where the last run left " + transform.from() + "; "
                            + (keeper == null ? "removing " + follow.checkpoint() : "another --group")
                            + " starts again");
        }
        return stored.isPresent();
    }

    private void openTransaction(Address.Topic from, KafkaClients clients) {
        try (TopicMetadata topics = clients.topics()) {
            List<TopicPartition> partitions = topics.describe(from.name()).partitions();
            GroupOffsets.requireNoMembers(topics, transform.group());
            // Fence only if workers have run, as a user of the embedded engine may lack rights to their ids.
            if (transform.to() instanceof Address.Topic
                    && (afterWorkers
                            || topics.commitNotes(transform.group(), from.name()).stream()
                                    .anyMatch(TransformCounts::isNote))) {
                topics.fence(partitions.stream()
                        .map(partition -> TopicWriter.idOf(transform.group(), partition))
                        .toList());
            }
        }
        pipelineContext.requireOther(from, transform.to(), "--to");
        pipelineContext.requireOther(from, transform.deadLetters(), "--dead-letter");
        if (!(transform.to() instanceof Address.Topic to)) {
            return;
        }
        if (!isBesideInput(to)) {
            pipelineContext.warnings().accept("the topics are on different clusters, so a crash can repeat records");
            return;
        }

        transaction = TopicWriter.open(clients, transform.group() + "-" + from.name());
        closer.add(transaction::close);
    }

    public boolean isBesideInput(Address.Topic topic) {
        return pipelineContext.isSameCluster((Address.Topic) transform.from(), topic);
    }

    /** Opens an output. A resumed run appends to a file, as the records of earlier runs are not read again. */
    private RecordOutput open(Address address, boolean resumed) {
        RecordOutput opened;
        if (address instanceof Address.Topic topic) {
            opened = transaction != null && isBesideInput(topic)
                    ? transaction.to(topic.name())
                    : RecordOutput.open(address, pipelineContext);
        } else {
            opened = LineOutput.open(
                    address,
                    pipelineContext.stdout(),
                    resumed ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING);
        }
        closer.add(opened::close);
        return opened;
    }

    public RecordInput input() {
        return requireNonNull(input);
    }

    public RecordOutput output() {
        return requireNonNull(output);
    }

    public @Nullable RecordOutput deadLetters() {
        return deadLetters;
    }

    /** Returns whether it is too early to commit. A regular file is committed to a table whole or not at all. */
    boolean defersFlush() {
        return isAllOrNothing() || output().defersFlush(Duration.ZERO);
    }

    boolean isAllOrNothing() {
        return allOrNothing;
    }

    /** Flushes the outputs, and only then stores the input's position. A table does both in one step. */
    public void commit(@Nullable SourcePosition reached) {
        advance(reached);
        if (input instanceof TopicInput topic) {
            topic.renew(transaction);
        }
    }

    private void advance(@Nullable SourcePosition reached) {
        SourcePosition moved = Objects.equals(reached, committed) ? null : reached;
        Consumer<RecordOutput> finish = moved == null ? RecordOutput::flush : RecordOutput::sync;
        if (deadLetters != null) {
            finish.accept(deadLetters);
        }
        if (table == null) {
            finish.accept(output());
        } else if (!table.commit(moved)) {
            return;
        }
        if (moved instanceof SourcePosition.Offsets offsets && input instanceof TopicInput topic) {
            // With a table as output, the group's offsets only show progress to wait-for and to Kafka's tools.
            topic.commit(offsets, transaction);
        } else if (moved != null && places != null) {
            places.write(moved);
        }
        committed = reached == null ? committed : reached;
    }

    @Override
    public void close() {
        closer.close();
    }
}
