package dq.flink;

import static java.util.Objects.requireNonNull;

import dq.StopSignal;
import dq.io.Address;
import dq.kafka.KafkaSettings;
import dq.pipeline.PipelineContext;
import dq.pipeline.SourcePosition;
import dq.pipeline.TableOutput;
import dq.pipeline.TopicInput;
import dq.pipeline.transform.FaultInjector;
import dq.pipeline.transform.Transform;
import dq.pipeline.transform.TransformCounts;
import dq.pipeline.transform.TransformRoute;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The client side of a transform on Flink. It prepares the run before the workers start, and finishes it after. */
public final class TransformCoordinator {
    private static final int POLLS_BEFORE_NOTICE = 40;

    private final Transform transform;
    private final Address.Topic from;
    private final PipelineContext pipelineContext;
    private final Consumer<String> progress;
    private final String run = UUID.randomUUID().toString();

    public TransformCoordinator(Transform transform, PipelineContext pipelineContext, Consumer<String> progress) {
        this.transform = transform;
        this.from = (Address.Topic) transform.from();
        this.pipelineContext = pipelineContext;
        this.progress = progress;
    }

    public StopSignal stop() {
        return pipelineContext.stop();
    }

    public void say(String line) {
        progress.accept(line);
    }

    public void warn(String warning) {
        pipelineContext.warnings().accept(warning);
    }

    /**
     * Fences off any earlier run and creates the outputs. For a new table of JSON records, it waits for the first
     * records.
     *
     * @return empty if the input ended, or a stop was requested, before the table could be created
     */
    public Optional<TransformSpec> prepare() {
        try (TransformRoute route = new TransformRoute(transform, pipelineContext)) {
            route.openAfterWorkers();
            TopicInput input = (TopicInput) route.input();
            Map<Integer, Long> starts = input.starts();
            if (route.output() instanceof TableOutput table && !showFirstRecords(input, table)) {
                return Optional.empty();
            }
            if (transform.to() instanceof Address.Topic) {
                // The note tells an older job it is replaced, and tells a later embedded run to fence off this job.
                String note = new TransformCounts().note(run);
                route.commit(new SourcePosition.Offsets(
                        input.found().topicId(),
                        starts,
                        starts.keySet().stream().collect(Collectors.toMap(partition -> partition, partition -> note))));
            }
            Address dead = transform.deadLetters();
            return Optional.of(new TransformSpec(
                    run,
                    new KafkaSettings(
                            pipelineContext.cluster(from).servers(),
                            pipelineContext.kafka().properties()),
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

    /** Uses the first records to define a new table or check an existing one. Returns whether the table exists. */
    private boolean showFirstRecords(TopicInput input, TableOutput table) {
        boolean exists = table.exists();
        for (int poll = 1;
                !table.isPrepared() && !input.ended() && !pipelineContext.stop().requested();
                poll++) {
            if (poll == POLLS_BEFORE_NOTICE) {
                if (exists) {
                    break;
                }
                progress.accept("waiting for the first records of " + from + ", which give the table its columns");
            }
            table.prepareFor(input.poll().messages(), transform.faults());
        }
        return table.exists();
    }

    /** Returns the address in a form that does not depend on the working folder or on command-line flags. */
    private String portable(Address address, TransformRoute route) {
        if (address instanceof Address.Topic topic) {
            return new Address.Topic(
                            route.isBesideInput(topic)
                                    ? null
                                    : pipelineContext.cluster(topic).servers(),
                            topic.name())
                    .toString();
        }
        Address.ConnectorAddress table = (Address.ConnectorAddress) address;
        String path = table.text().substring("iceberg:".length());
        return path.matches("(?s)(hdfs|file):.*")
                ? table.text()
                : "iceberg:" + table.base().resolve(path).toAbsolutePath();
    }

    /** Runs the transform locally if {@link #prepare} returns empty. No record can become a row, so it only counts. */
    public TransformCounts withoutWorkers() {
        return transform.run(pipelineContext);
    }

    /** Aborts the workers' open transactions, and returns the counts of what they committed. */
    public TransformCounts stopped(TransformSpec spec) {
        return conclude(spec, Map.of());
    }

    /** Works like {@link #stopped}, and also commits past the final transaction markers, which no worker sees. */
    public TransformCounts finished(TransformSpec spec) {
        return conclude(spec, requireNonNull(spec.ends()));
    }

    private TransformCounts conclude(TransformSpec spec, Map<Integer, Long> ends) {
        if (transform.to() instanceof Address.Topic) {
            spec.requireNoSuccessor();
        }
        PipelineContext quiet = new PipelineContext(
                pipelineContext.stdin(),
                pipelineContext.stdout(),
                pipelineContext.kafka(),
                pipelineContext.stop(),
                warning -> {});
        try (TransformRoute route = new TransformRoute(transform, quiet)) {
            route.openAfterWorkers();
            SourcePosition.Offsets stored = ((TopicInput) route.input()).found();
            TransformCounts transformCounts = new TransformCounts();
            stored.notes().values().forEach(note -> transformCounts.add(TransformCounts.of(run, note)));
            Map<Integer, Long> next = new HashMap<>(stored.next());
            ends.forEach((partition, end) -> next.merge(partition, end, Math::max));
            if (!next.equals(stored.next())) {
                if (route.output() instanceof TableOutput table) {
                    table.reopen();
                }
                route.commit(new SourcePosition.Offsets(stored.topicId(), next));
            }
            if (transformCounts.count(FaultInjector.Action.UNREADABLE) > 0) {
                pipelineContext.warnings().accept("records that cannot be read " + transform.fateOfUnreadable());
            }
            return transformCounts;
        }
    }
}
