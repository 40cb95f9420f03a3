package dq.pipeline.filter;

import dq.ScratchFolder;
import dq.Spelling;
import dq.UsageException;
import dq.connector.SourceConfig;
import dq.connector.file.FileSource;
import dq.connector.kafka.KafkaSource;
import dq.format.csv.CsvFormat;
import dq.io.Address;
import dq.job.Job;
import dq.kafka.ReadLimit;
import dq.measure.Measure;
import dq.measure.MeasureConfig;
import dq.pipeline.PipelineContext;
import dq.pipeline.transform.Transform;
import dq.pipeline.transform.TransformRoute;
import dq.run.Backend;
import dq.run.RunOptions;
import dq.spi.Progress;
import dq.spi.ReadContext;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends each record of a source to one of two outputs, by whether it breaks any of a job's rules.
 *
 * @param source the source that all the job's measures are on
 * @param transform the addresses and the consumer group. Its faults are not used
 */
public record Filter(Job job, SourceConfig source, Transform transform) {
    /** Checks that the job can filter its source to these outputs, or throws a {@link UsageException}. */
    public static Filter of(Job job, Address to, @Nullable Address deadLetters, String group, ReadLimit limit) {
        SourceConfig source = sourceOf(job);
        Filter filter = new Filter(
                job.withPrimaryKeys(), source, Transform.copy(source.address(), to, deadLetters, group, limit));
        if (source.transforms().prepares()) {
            throw new UsageException(
                    "dq filter passes records on unchanged, so it cannot use the prepare steps of " + source.name());
        }
        if (filter.outputs().anyMatch(Address.ConnectorAddress.class::isInstance)) {
            throw new UsageException("--to and --dead-letter take a path, - or a topic, and no table");
        }
        for (SourceConfig other : job.sources()) {
            if (other.address().isPath() && filter.outputs().anyMatch(other.address()::isSameAs)) {
                throw new UsageException(
                        other.address() + " is the source " + other.name() + "; write to another address");
            }
        }
        if (source.address() instanceof Address.Topic) {
            filter.checkTopic();
        } else {
            filter.checkFile();
        }
        return filter;
    }

    /** Returns the one source that the job's measures are on. Fails if any of them gives no verdict on single records. */
    public static SourceConfig sourceOf(Job job) {
        List<String> unfit = measures(job, Measure.RowScope.NONE);
        if (!unfit.isEmpty()) {
            throw new UsageException(
                    "dq filter cannot run " + Spelling.list(unfit)
                            + "; it runs completeness, schema, validity, reference and duplication. Choose those with --select");
        }
        List<String> sources =
                job.checks().stream().map(MeasureConfig::source).distinct().toList();
        if (sources.size() != 1) {
            throw new UsageException("dq filter reads one source, but the measures are on " + Spelling.list(sources)
                    + "; choose with --select");
        }
        return job.source(sources.get(0));
    }

    private static List<String> measures(Job job, Measure.RowScope scope) {
        return job.checks().stream()
                .filter(check -> check.rowScope() == scope)
                .map(check -> check.name() + (check.name().equals(check.type()) ? "" : " (" + check.type() + ")"))
                .toList();
    }

    private void checkTopic() {
        if (!source.isWindowed()) {
            throw new UsageException("dq filter reads " + source.address()
                    + " from where its --group left off, so it cannot use since, until, offsets or latest-per-key");
        }
        List<String> whole = measures(job, Measure.RowScope.WHOLE_INPUT);
        if (isEndless() && !whole.isEmpty()) {
            throw new UsageException(
                    Spelling.list(whole) + " must see all the records first, so on a topic it needs --once");
        }
    }

    private void checkFile() {
        if (!(source.data() instanceof FileSource file)
                || (file.stated() != null && file.stated().isBinary())
                || (source.address() instanceof Address.File local && Files.isDirectory(local.path()))) {
            throw notOneTextFile(source.address());
        }
        if (file.stated() instanceof CsvFormat && outputs().anyMatch(Address.Topic.class::isInstance)) {
            throw new UsageException("A CSV's rows mean nothing without its header, so they cannot go to a topic");
        }
        if (!Arrays.equals("\n".getBytes(encoding()), new byte[] {'\n'})) {
            throw new UsageException("dq filter cannot write lines in " + encoding() + "; save the file as UTF-8");
        }
    }

    static UsageException notOneTextFile(Address address) {
        return new UsageException("dq filter reads one text file, a pipe or a topic, and " + address + " is none");
    }

    Charset encoding() {
        return ((FileSource) source.data()).encoding();
    }

    Stream<Address> outputs() {
        return Stream.concat(Stream.of(transform.to()), Stream.ofNullable(transform.deadLetters()));
    }

    public boolean isEndless() {
        return source.address() instanceof Address.Topic && transform.readLimit() == ReadLimit.FOR_EVER;
    }

    /** Returns whether all the records form one batch, which gives exactly the verdicts of {@code dq measure}. */
    boolean readsWhole() {
        return !measures(job, Measure.RowScope.WHOLE_INPUT).isEmpty()
                || source.address() instanceof Address.Remote
                || (source.address() instanceof Address.File file && Files.isRegularFile(file.path()));
    }

    /** Runs until the input ends or a stop is requested. Blocks. */
    public FilterTotals run(PipelineContext context) {
        RunOptions options = new RunOptions(
                new ReadContext(context.stdin(), context.kafka(), Progress.NONE),
                Clock.systemUTC(),
                OptionalLong.empty(),
                false,
                null);
        try (ScratchFolder scratch = ScratchFolder.create();
                Backend backend = options.backend(job, scratch);
                TransformRoute route = new TransformRoute(transform, withSourceProperties(context))) {
            return new FilterLoop(this, route, options.readContext(), backend, scratch, context).run();
        }
    }

    /** Adds the client properties of a source that is a topic, which may hold its login. */
    private PipelineContext withSourceProperties(PipelineContext context) {
        return source.data() instanceof KafkaSource topic ? context.with(topic.properties()) : context;
    }
}
