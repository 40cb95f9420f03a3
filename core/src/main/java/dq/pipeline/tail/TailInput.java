package dq.pipeline.tail;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.kafka.ReadLimit;
import dq.pipeline.PipelineContext;
import dq.pipeline.PipelineRecord;
import dq.pipeline.RecordInput;
import dq.pipeline.SourcePosition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the complete lines of a log as they are written, following the log across rotations. */
public final class TailInput implements RecordInput {
    private static final Duration PAUSE = Duration.ofMillis(50);

    /** How long a renamed file must stop growing before it is left. Its writer continues until told to reopen. */
    private static final long SETTLE_NANOS = Duration.ofSeconds(1).toNanos();

    private final Path log;
    private final RotatedFiles rotatedFiles;
    private final ReadLimit readLimit;
    private final PipelineContext pipelineContext;
    private SourcePosition.FilePosition place;

    /** The end of the previous file. It stands in for the start of this file, which has no checksum yet. */
    private SourcePosition.@Nullable FilePosition previous;

    private @Nullable LogFile file;
    private long lastSize;
    private long lastGrowth;
    private boolean ended;

    /** Starts at the stored position, or else at the beginning of the file that currently has the log's name. */
    public TailInput(
            Path log,
            SourcePosition.@Nullable FilePosition stored,
            ReadLimit readLimit,
            PipelineContext pipelineContext) {
        this.log = log;
        this.readLimit = readLimit;
        this.pipelineContext = pipelineContext;
        rotatedFiles = new RotatedFiles(log);
        try {
            place = stored == null ? rotatedFiles.start() : stored;
            if (!Files.exists(log) && stored == null && readLimit == ReadLimit.PRESENT_END) {
                throw new NoSuchFileException(log.toString());
            }
        } catch (IOException e) {
            throw RunException.of("read " + log, e);
        }
        if (!Files.exists(log) && readLimit == ReadLimit.FOR_EVER) {
            pipelineContext.warnings().accept("there is no " + log + " yet; waiting for it");
        }
    }

    public SourcePosition.FilePosition place() {
        return place;
    }

    @Override
    public Batch poll() {
        List<PipelineRecord> lines = List.of();
        SourcePosition.FilePosition before = place;
        try {
            lines = read();
        } catch (NoSuchFileException rotatedMeanwhile) {
            // The next poll lists the folder again.
            if (!Files.isDirectory(requireNonNull(log.toAbsolutePath().getParent()))) {
                throw RunException.of("read " + log, rotatedMeanwhile);
            }
        } catch (IOException e) {
            throw RunException.of("read " + log + " or a file that it was rotated to", e);
        }
        if (place.equals(before) && !ended) {
            pipelineContext.stop().sleep(PAUSE);
        }
        return new Batch(lines, place.offset() == 0 && previous != null ? previous : place);
    }

    private List<PipelineRecord> read() throws IOException {
        if (file == null || (place.offset() > 0 && !file.holds(place))) {
            locate();
        }
        LogFile current = file;
        if (current == null) {
            ended = readLimit == ReadLimit.PRESENT_END;
            return List.of();
        }
        Optional<RotatedFiles.Entry> live = rotatedFiles
                .live()
                .filter(entry -> entry.inode().equals(current.entry().inode()));
        long size = current.size();
        if (size != lastSize) {
            lastSize = size;
            lastGrowth = System.nanoTime();
        }
        long end = current.endOfLines(place.offset());
        if (end > place.offset()) {
            return take(current, end, live.orElse(current.entry()));
        }
        if (live.isPresent()) {
            ended = readLimit == ReadLimit.PRESENT_END;
            if (place.offset() == 0) {
                // With nothing read yet, a truncation could not be detected, so look the file up again next time.
                hold(null);
            }
            return List.of();
        }
        return System.nanoTime() - lastGrowth < SETTLE_NANOS ? List.of() : leave(current, size);
    }

    private void locate() throws IOException {
        hold(place.offset() == 0 ? null : rotatedFiles.find(place));
        if (file == null && place.offset() > 0) {
            pipelineContext
                    .warnings()
                    .accept(log + " was truncated or replaced, and no file beside it has what was read up to byte "
                            + place.offset() + "; any lines after that byte are lost");
            place = rotatedFiles.pastShortCopy(place);
            previous = null;
        }
        if (file == null) {
            Optional<RotatedFiles.Entry> next = rotatedFiles.after(previous == null ? place : previous);
            hold(next.isEmpty() ? null : LogFile.open(next.get()));
        }
    }

    /** Reads lines up to {@code end}, and discards them if the file no longer contains the old position afterwards. */
    private List<PipelineRecord> take(LogFile current, long end, RotatedFiles.Entry entry) throws IOException {
        List<PipelineRecord> lines = current.lines(place.offset(), end);
        long firstLine = current.firstLineChecksum();
        long checksum = current.checksum(end);
        if (checksum == LogFile.GONE || !current.holds(place)) {
            hold(null);
            return List.of();
        }
        place = new SourcePosition.FilePosition(entry.inode(), end, firstLine, checksum, entry.modified());
        return lines;
    }

    /** Moves to the next file once it has data. Only then is a last line without a newline known to be complete. */
    private List<PipelineRecord> leave(LogFile current, long size) throws IOException {
        SourcePosition.FilePosition finished = place.offset() == 0
                ? SourcePosition.FilePosition.after(current.entry().modified())
                : place;
        Optional<RotatedFiles.Entry> next = rotatedFiles.after(finished);
        if (next.isEmpty()) {
            ended = readLimit == ReadLimit.PRESENT_END;
        } else if (current.size() == size && size > place.offset()) {
            return take(current, size, current.entry());
        } else if (current.size() == size) {
            hold(LogFile.open(next.get()));
            previous = finished;
            place = SourcePosition.FilePosition.after(finished.modified());
        }
        return List.of();
    }

    private void hold(@Nullable LogFile other) throws IOException {
        if (file != null) {
            file.close();
        }
        file = other;
        lastSize = -1;
    }

    @Override
    public boolean ended() {
        return ended;
    }

    @Override
    public void close() {
        try {
            hold(null);
        } catch (IOException e) {
            throw RunException.of("read " + log, e);
        }
    }
}
