package dq.pipeline;

import static java.util.Objects.requireNonNull;

import dq.Address;
import dq.UsageException;
import dq.kafka.Cluster;
import dq.kafka.Reach;
import dq.kafka.Topics;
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

/** A transform's open input and outputs, and the strongest guarantee that they allow between them. */
final class Route implements AutoCloseable {
    private final Transform transform;
    private final Channels channels;
    private final Closer closer = new Closer();
    private @Nullable Input input;
    private @Nullable Output output;
    private @Nullable Output deadLetters;
    private @Nullable TopicWriter transaction;
    private @Nullable TableOutput table;
    private @Nullable PlaceFolder places;
    private @Nullable Bookmark committed;
    private boolean allOrNothing;
    private boolean afterWorkers;

    Route(Transform transform, Channels channels) {
        this.transform = transform;
        this.channels = channels;
    }

    /** Like {@link #open}, where the workers of a {@link Plan} may have left transactions. */
    void openAfterWorkers() {
        afterWorkers = true;
        open();
    }

    void open() {
        Follow follow = transform.follow();
        if (transform.reach() == Reach.FOR_EVER && (follow != null || transform.from() instanceof Address.Topic)) {
            // A live transform is often started together with its broker.
            Stream.of(transform.from(), transform.to())
                    .filter(Address.Topic.class::isInstance)
                    .map(topic -> channels.cluster((Address.Topic) topic))
                    .forEach(cluster ->
                            cluster.awaitBroker(Duration.ofMinutes(1), channels.stop(), channels.warnings()));
        }
        boolean resumed = false;
        if (transform.from() instanceof Address.Topic topic) {
            resumed = openTopic(topic);
        } else if (follow != null) {
            resumed = openLog(follow);
        } else {
            read(new LineInput(transform.from(), channels.stdin(), transform.format()));
            allOrNothing = openTable(null) != null
                    && transform.from() instanceof Address.File file
                    && Files.isRegularFile(file.path());
        }
        if (table != null) {
            table.prepare();
        }
        output = table != null ? table : open(transform.to(), resumed);
        Address dead = transform.deadLetters();
        deadLetters = dead == null ? null : open(dead, resumed);
        if (places != null && !resumed && input instanceof FollowInput log) {
            // After a crash before the first commit and a rotation, the next run would start in the new file.
            places.write(log.place());
        }
    }

    private void read(Input opened) {
        input = opened;
        closer.add(opened::close);
    }

    /** Opens the output if it is a table, which keeps a bookmark for each group and input. */
    private @Nullable TableOutput openTable(@Nullable Object from) {
        if (transform.to() instanceof Address.Plugged address) {
            table = new TableOutput(
                    address,
                    from == null ? null : bookmarkName(transform.group(), from),
                    transform.faults().records(),
                    transform.commitEvery());
            closer.add(table::close);
        }
        return table;
    }

    static String bookmarkName(String group, Object from) {
        return group + ":" + from;
    }

    /** Returns whether some of it was read before. */
    private boolean openTopic(Address.Topic topic) {
        Cluster cluster = channels.cluster(topic);
        // The earlier run's transaction must end before its offsets are read.
        openTransaction(topic, cluster);
        TableOutput keeper = openTable("kafka:" + topic.name());
        Bookmark.Offsets stored = keeper == null
                ? null
                : keeper.bookmark(Bookmark.Offsets.class).orElse(new Bookmark.Offsets("", Map.of()));
        TopicInput opened = new TopicInput(
                cluster, topic.name(), transform.group(), stored, transform.reach(), channels.warnings());
        read(opened);
        committed = stored;
        if (stored != null && opened.resumed()) {
            // A kill may have come between the table's commit and the group's.
            opened.commit(stored, null);
        }
        if (opened.resumed() && opened.ended()) {
            channels.warnings()
                    .accept("group " + transform.group() + " has already read all of " + topic.name()
                            + "; another --group starts again");
        }
        return opened.resumed();
    }

    /** Returns whether some of it was read before. */
    private boolean openLog(Follow follow) {
        TableOutput keeper = openTable(follow.log());
        Optional<Bookmark.Place> stored;
        if (keeper != null) {
            stored = keeper.bookmark(Bookmark.Place.class);
        } else {
            places = new PlaceFolder(new Address.File(follow.checkpoint()));
            closer.add(places::close);
            stored = places.read();
        }
        committed = stored.orElse(null);
        read(new FollowInput(follow.log(), stored.orElse(null), transform.reach(), channels));
        if (stored.isPresent()) {
            channels.warnings()
                    .accept("going on where the last run left " + transform.from() + "; "
                            + (keeper == null ? "removing " + follow.checkpoint() : "another --group")
                            + " starts again");
        }
        return stored.isPresent();
    }

    private void openTransaction(Address.Topic from, Cluster cluster) {
        try (Topics topics = cluster.topics()) {
            List<TopicPartition> partitions = topics.describe(from.name()).partitions();
            GroupOffsets.requireNoMembers(topics, transform.group());
            // Only then, since a user of the embedded engine alone may have no right to the workers' ids.
            if (transform.to() instanceof Address.Topic
                    && (afterWorkers
                            || topics.commitNotes(transform.group(), from.name()).stream()
                                    .anyMatch(Tally::isNote))) {
                topics.fence(partitions.stream()
                        .map(partition -> TopicWriter.idOf(transform.group(), partition))
                        .toList());
            }
        }
        if (!(transform.to() instanceof Address.Topic to)) {
            return;
        }
        if (!isBesideInput(to)) {
            channels.warnings().accept("the topics are on different clusters, so a crash can repeat records");
            return;
        }
        if (to.name().equals(from.name())) {
            throw new UsageException("--from and --to are the same topic; write to another");
        }
        transaction = TopicWriter.open(cluster, transform.group() + "-" + from.name());
        closer.add(transaction::close);
    }

    boolean isBesideInput(Address.Topic topic) {
        Cluster source = channels.cluster((Address.Topic) transform.from());
        Cluster other = channels.cluster(topic);
        if (source.servers().equals(other.servers())) {
            return true;
        }
        try (Topics here = source.topics();
                Topics there = other.topics()) {
            return here.clusterId().equals(there.clusterId());
        }
    }

    /** A run that resumes adds to a file: the records of the earlier runs would not come again. */
    private Output open(Address address, boolean resumed) {
        Output opened;
        if (address instanceof Address.Topic topic) {
            opened = transaction != null && isBesideInput(topic)
                    ? transaction.to(topic.name())
                    : Output.open(address, channels);
        } else {
            opened = LineOutput.open(
                    address,
                    channels.stdout(),
                    resumed ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING);
        }
        closer.add(opened::close);
        return opened;
    }

    Input input() {
        return requireNonNull(input);
    }

    Output output() {
        return requireNonNull(output);
    }

    @Nullable
    Output deadLetters() {
        return deadLetters;
    }

    /** Whether a commit now would be too early for the output. A table takes a plain file whole or not at all. */
    boolean gathers() {
        return isAllOrNothing() || output().gathers(Duration.ZERO);
    }

    boolean isAllOrNothing() {
        return allOrNothing;
    }

    /** Sees what was written arrive, and only then stores the bookmark. A table does both in one step. */
    void commit(@Nullable Bookmark reached) {
        advance(reached);
        if (input instanceof TopicInput topic) {
            topic.renew(transaction);
        }
    }

    private void advance(@Nullable Bookmark reached) {
        Bookmark moved = Objects.equals(reached, committed) ? null : reached;
        Consumer<Output> finish = moved == null ? Output::flush : Output::sync;
        if (deadLetters != null) {
            finish.accept(deadLetters);
        }
        if (table == null) {
            finish.accept(output());
        } else if (!table.commit(moved)) {
            return;
        }
        if (moved instanceof Bookmark.Offsets offsets && input instanceof TopicInput topic) {
            // Beside a table the group only shows the progress, to wait-for and to Kafka's tools.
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
