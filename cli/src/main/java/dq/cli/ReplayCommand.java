package dq.cli;

import dq.RunException;
import dq.Spelling;
import dq.StopSignal;
import dq.UsageException;
import dq.Words;
import dq.cli.flag.KafkaFlags;
import dq.cli.terminal.Terminal;
import dq.io.Address;
import dq.pipeline.PipelineContext;
import dq.pipeline.replay.ListedRecord;
import dq.pipeline.replay.Replay;
import dq.pipeline.replay.SnapshotSignal;
import dq.result.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Send again the records that were lost or changed, or those of a dead-letter topic.",
        footer = {
            "  dq replay bad/accuracy.jsonl --from kafka:source --to kafka:target --dry-run",
            "  dq replay --from kafka:rejected --to kafka:raw",
            "  dq replay bad/accuracy.jsonl --signal public.debezium_signal --to \"$DB\""
        })
public final class ReplayCommand implements Subcommand {
    @Parameters(
            paramLabel = "BAD",
            description = "Files that --bad-records wrote, or a sink's topic. Without any, all of --from is sent.")
    private List<Address> lists = new ArrayList<>();

    @Option(names = "--from", paramLabel = "TOPIC", order = 1, description = "The topic that has the records.")
    private @Nullable Address from;

    @Option(
            names = "--to",
            paramLabel = "ADDRESS",
            order = 2,
            description =
                    "A topic, a path or -. With --signal, the database's jdbc: address; without one, the SQL is printed.")
    private @Nullable Address to;

    @Option(names = "--dry-run", order = 3, description = "Only say what would be sent.")
    private boolean dryRun;

    @Option(
            names = "--signal",
            paramLabel = "TABLE",
            order = 4,
            description = "Debezium's signalling table, in which to ask for a new snapshot of the listed keys.")
    private @Nullable String signal;

    @Option(
            names = "--table",
            paramLabel = "NAME",
            order = 5,
            description = "With --signal: the table to snapshot. Default: that of the listed records.")
    private @Nullable String table;

    @Option(
            names = "--key",
            paramLabel = "COLUMN",
            split = ",",
            order = 6,
            description = "With --signal: the key's columns. Default: those of the measure.")
    private List<String> key = new ArrayList<>();

    @Mixin
    private KafkaFlags kafka = new KafkaFlags();

    @Override
    public int run(Terminal terminal) {
        PipelineContext context = new PipelineContext(
                terminal.stdin(), terminal.stdout(), kafka.settings(terminal), new StopSignal(), terminal::warn);
        if (signal != null) {
            signal(signal, terminal, context);
            return Dq.PASSED;
        }
        if (table != null || !key.isEmpty()) {
            throw new UsageException("--table and --key go with --signal");
        }
        if (from == null && lists.size() == 1 && lists.get(0) instanceof Address.Topic) {
            from = lists.remove(0);
        }
        if (!(from instanceof Address.Topic topic) || to == null) {
            throw new UsageException("dq replay needs --from kafka:TOPIC and --to, or else --signal");
        }
        if (!(to instanceof Address.StandardStream) && lists.stream().anyMatch(to::isSameAs)) {
            throw new UsageException("--to " + to + " is also what is read; write to another address");
        }
        return resend(topic, to, terminal, context);
    }

    private int resend(Address.Topic topic, Address target, Terminal terminal, PipelineContext context) {
        try (Replay replay = new Replay(topic, context)) {
            List<Position> gone = List.of();
            if (lists.isEmpty()) {
                context.requireOther(topic, target, "--to");
                replay.fetchAll();
            } else {
                readLists(replay::add, terminal, context);
                gone = replay.fetchListed();
            }
            terminal.say("replay: " + (dryRun ? "would send " : "sending ") + Words.count(replay.fetched(), "record")
                    + " of " + topic + " to " + target);
            if (!dryRun && replay.fetched() > 0) {
                replay.send(target);
            }
            if (!gone.isEmpty()) {
                throw new RunException(topic + " no longer has " + Words.count(gone.size(), "listed record")
                        + ", such as " + gone.get(0) + "; retention or compaction has removed them");
            }
        }
        return Dq.PASSED;
    }

    private void signal(String signalTable, Terminal terminal, PipelineContext context) {
        Address target = to == null && from instanceof Address.Database ? from : to;
        if (lists.isEmpty()
                || !(target == null
                        || target instanceof Address.Database
                        || target instanceof Address.StandardStream)) {
            throw new UsageException(
                    "--signal needs a list of bad records, and its --to is a database's jdbc: address");
        }
        SnapshotSignal snapshot = new SnapshotSignal(table, key);
        readLists(snapshot::add, terminal, context);
        if (snapshot.size() == 0) {
            terminal.say("replay: there is nothing to send");
            return;
        }
        boolean sends = !dryRun && target instanceof Address.Database;
        terminal.say("replay: " + (sends ? "asking" : "would ask") + " for a snapshot of "
                + Words.count(snapshot.size(), "key") + " of " + snapshot.table() + " in " + signalTable);
        if (!(target instanceof Address.Database database)) {
            snapshot.statements(signalTable).forEach(statement -> terminal.print(statement + "\n"));
        } else if (sends) {
            snapshot.send(database, signalTable);
        }
    }

    /** Offers each missing or changed record, and says what the lists hold. The predicate is false for a repeat. */
    private void readLists(Predicate<ListedRecord> added, Terminal terminal, PipelineContext context) {
        Map<String, Long> wanted = new TreeMap<>();
        Map<String, Long> others = new TreeMap<>();
        for (Address list : lists) {
            ListedRecord.read(
                    list,
                    context,
                    record -> wanted.merge(record.reason(), added.test(record) ? 1L : 0, Long::sum),
                    reason -> others.merge(reason, 1L, Long::sum));
        }
        terminal.say("replay: listed are " + (wanted.isEmpty() ? "no missing or changed records" : counts(wanted))
                + (others.isEmpty() ? "" : "; sending again cannot mend the " + counts(others)));
    }

    private static String counts(Map<String, Long> byReason) {
        return Spelling.list(byReason.entrySet().stream()
                .map(reason -> Words.number(reason.getValue()) + " " + reason.getKey())
                .toList());
    }
}
