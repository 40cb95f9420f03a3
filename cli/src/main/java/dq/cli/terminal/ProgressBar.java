package dq.cli.terminal;

import static java.util.Objects.requireNonNull;

import dq.StopSignal;
import dq.Tasks;
import dq.Words;
import dq.spi.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Shows on a terminal how much of each source has been read. It appears only after a short delay. */
public final class ProgressBar implements Progress, AutoCloseable {
    private static final Duration INITIAL_DELAY = Duration.ofMillis(700);
    private static final Duration FRAME = Duration.ofMillis(100);
    private static final int CELLS = 20;

    private record SourceProgress(long done, long total) {}

    private final Map<String, SourceProgress> sources = new ConcurrentSkipListMap<>();
    private final StopSignal finished = new StopSignal();
    private final Future<Boolean> drawing;

    public ProgressBar(Terminal terminal) {
        long began = System.nanoTime();
        drawing = Tasks.start("progress", () -> {
            for (Duration pause = INITIAL_DELAY; terminal.screen().err() && !finished.sleep(pause); pause = FRAME) {
                terminal.status(line() + "  " + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began) + " s");
            }
            terminal.status("");
            return true;
        });
    }

    @Override
    public void advance(String source, long done, long total) {
        sources.put(source, new SourceProgress(done, total));
    }

    String line() {
        Map<String, SourceProgress> now = new TreeMap<>(sources);
        if (now.isEmpty()) {
            return "waiting for data";
        }
        List<String> open = now.keySet().stream()
                .filter(name -> requireNonNull(now.get(name)).done()
                        != requireNonNull(now.get(name)).total())
                .toList();
        if (open.isEmpty()) {
            return "measuring";
        }
        String reading = "reading " + String.join(", ", open) + "  ";
        if (now.values().stream().anyMatch(source -> source.total() < source.done())) {
            return reading
                    + Words.number(now.values().stream()
                                    .filter(source -> source.total() < source.done())
                                    .mapToLong(SourceProgress::done)
                                    .sum()
                            >> 20)
                    + " MB";
        }
        double share = now.values().stream()
                .mapToDouble(source -> source.total() == 0 ? 1 : source.done() / (double) source.total())
                .average()
                .orElse(0);
        int full = (int) (share * CELLS);
        return reading + "█".repeat(full) + "░".repeat(CELLS - full) + " " + (int) (share * 100) + "%";
    }

    @Override
    public void close() {
        finish();
    }

    /** Takes the bar off the screen. */
    public void finish() {
        finished.request();
        Tasks.await(drawing);
    }
}
