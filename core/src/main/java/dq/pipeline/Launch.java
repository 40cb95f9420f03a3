package dq.pipeline;

import static java.util.Objects.requireNonNull;

import dq.Address;
import dq.Stop;
import dq.kafka.KafkaSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The client's part of a transform on another engine, before its workers start and after they have ended. */
public final class Launch {
    private static final int PATIENT_POLLS = 40;

    private final Transform transform;
    private final Address.Topic from;
    private final Channels channels;
    private final Consumer<String> progress;
    private final String run = UUID.randomUUID().toString();

    public Launch(Transform transform, Channels channels, Consumer<String> progress) {
        this.transform = transform;
        this.from = (Address.Topic) transform.from();
        this.channels = channels;
        this.progress = progress;
    }

    public Stop stop() {
        return channels.stop();
    }

    public void say(String line) {
        progress.accept(line);
    }

    public void warn(String warning) {
        channels.warnings().accept(warning);
    }

    /**
     * Shuts out the earlier run and creates the outputs. A new table for JSON needs the first records, so it waits for
     * those.
     *
     * @return nothing if the input ended, or a stop was requested, before there was one
     */
    public Optional<Plan> prepare() {
        try (Route route = new Route(transform, channels)) {
            route.openAfterWorkers();
            TopicInput input = (TopicInput) route.input();
            Map<Integer, Long> starts = input.starts();
            if (route.output() instanceof TableOutput table && !showFirstRecords(input, table)) {
                return Optional.empty();
            }
            if (transform.to() instanceof Address.Topic) {
                // It tells an earlier job that it has been replaced, and a later embedded run that there is a job to
                // shut out.
                String note = new Tally().note(run);
                route.commit(new Bookmark.Offsets(
                        input.found().topicId(),
                        starts,
                        starts.keySet().stream().collect(Collectors.toMap(partition -> partition, partition -> note))));
            }
            Address dead = transform.deadLetters();
            return Optional.of(new Plan(
                    run,
                    new KafkaSettings(
                            channels.cluster(from).servers(), channels.kafka().properties()),
                    from.name(),
                    input.found().topicId(),
                    portable(transform.to(), route),
                    dead == null ? null : portable(dead, route),
                    transform.faults(),
                    transform.group(),
                    transform.commitEvery(),
                    input.found().next(),
                    starts,
                    input.ends()));
        }
    }

    /** They give a new table its columns, and show whether an old one is the wrong one. Returns whether there is a table. */
    private boolean showFirstRecords(TopicInput input, TableOutput table) {
        boolean exists = table.exists();
        for (int poll = 1;
                !table.isPrepared() && !input.ended() && !channels.stop().requested();
                poll++) {
            if (poll == PATIENT_POLLS) {
                if (exists) {
                    break;
                }
                progress.accept("waiting for the first records of " + from + ", which give the table its columns");
            }
            table.foresee(input.poll().messages(), transform.faults());
        }
        return table.exists();
    }

    /** Spells an address so that it needs no working folder and no flag. */
    private String portable(Address address, Route route) {
        if (address instanceof Address.Topic topic) {
            return new Address.Topic(
                            route.isBesideInput(topic)
                                    ? null
                                    : channels.cluster(topic).servers(),
                            topic.name())
                    .toString();
        }
        Address.Plugged table = (Address.Plugged) address;
        String path = table.text().substring("iceberg:".length());
        return path.matches("(?s)(hdfs|file):.*")
                ? table.text()
                : "iceberg:" + table.base().resolve(path).toAbsolutePath();
    }

    /** For when there is no plan. No record can become a row then, so this process alone counts them. */
    public Tally withoutWorkers() {
        return transform.run(channels);
    }

    /** Aborts what the workers left open, and returns the counts of what they committed. */
    public Tally stopped(Plan plan) {
        return conclude(plan, Map.of());
    }

    /** Also moves the offsets past the transaction markers at the topic's end, which no worker sees. */
    public Tally finished(Plan plan) {
        return conclude(plan, requireNonNull(plan.ends()));
    }

    private Tally conclude(Plan plan, Map<Integer, Long> ends) {
        if (transform.to() instanceof Address.Topic) {
            plan.requireNoSuccessor();
        }
        Channels quiet =
                new Channels(channels.stdin(), channels.stdout(), channels.kafka(), channels.stop(), warning -> {});
        try (Route route = new Route(transform, quiet)) {
            route.openAfterWorkers();
            Bookmark.Offsets stored = ((TopicInput) route.input()).found();
            Tally tally = new Tally();
            stored.notes().values().forEach(note -> tally.add(Tally.of(run, note)));
            Map<Integer, Long> next = new HashMap<>(stored.next());
            ends.forEach((partition, end) -> next.merge(partition, end, Math::max));
            if (!next.equals(stored.next())) {
                if (route.output() instanceof TableOutput table) {
                    table.reopen();
                }
                route.commit(new Bookmark.Offsets(stored.topicId(), next));
            }
            if (tally.count(Faults.Fate.UNREADABLE) > 0) {
                channels.warnings().accept("records that cannot be read " + transform.fateOfUnreadable());
            }
            return tally;
        }
    }
}
