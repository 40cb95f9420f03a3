package dq.connector.file;

import dq.RunException;
import dq.UsageException;
import dq.Words;
import dq.io.Address;
import dq.io.FileIO;
import dq.io.FileListing;
import dq.io.ObjectStoreIO;
import dq.spi.FileFormat;
import dq.spi.FileInfo;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.spi.Split;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A split of some files in one folder, or of a range of lines in one file. Connectors whose tables are folders of
 * files, such as Hive's, also create their splits with {@link #plan}.
 *
 * @param place the folder's address; for a split that may go to another machine, the absolute address of its file
 * @param partition the column values that all rows share, besides those from the files' own partition folders
 * @param tableColumns see {@link FileInfo}
 * @param range the byte range in which the split's lines start, or null for whole files
 * @param sent whether the split may go to another machine, which must look the file up again
 */
public record FileSplit(
        String place,
        List<FileListing.Item> files,
        FileDecoder decoder,
        Map<String, String> partition,
        @Nullable List<String> tableColumns,
        @Nullable Range range,
        boolean sent)
        implements Split {
    record Range(long start, long endExclusive) implements Serializable {}

    /** Plans one split of all files for the embedded engine, or one or more per file for a distributed engine. */
    public static List<Split> plan(
            Address folder,
            List<FileListing.Item> files,
            FileDecoder decoder,
            Map<String, String> partition,
            @Nullable List<String> tableColumns,
            ScanRequest request) {
        LongUnaryOperator splitBytes = request.splitBytes();
        if (splitBytes == null) {
            return List.of(new FileSplit(
                    absolute(folder, folder.toString()), files, decoder, partition, tableColumns, null, false));
        }
        long step = splitBytes.applyAsLong(
                files.stream().mapToLong(file -> file.entry().size()).sum());
        List<Split> splits = new ArrayList<>();
        for (FileListing.Item file : files) {
            if (file.entry().kind() == FileIO.Kind.PIPE) {
                requireLocalReader(request, "a pipe");
            }
            String place = absolute(folder, file.address());
            long size = file.entry().size();
            long cuts = size > step && decoder.isSplittable(Address.parse(place, Path.of("")), file)
                    ? (size - 1) / step
                    : 0;
            for (long cut = 0; cut <= cuts; cut++) {
                Range range = cuts == 0 ? null : new Range(cut * step, Math.min(size, (cut + 1) * step));
                splits.add(new FileSplit(place, List.of(file), decoder, partition, tableColumns, range, true));
            }
        }
        return splits;
    }

    private static String absolute(Address kind, String address) {
        return kind instanceof Address.File ? Path.of(address).toAbsolutePath().toString() : address;
    }

    /** Fails on a distributed engine. This is for input that only this process can read, such as a pipe. */
    static void requireLocalReader(ScanRequest request, String what) {
        if (request.splitBytes() != null) {
            throw new UsageException(request.name() + " is " + what
                    + ", which Spark's executors cannot read; save it in a file, or leave out --engine spark");
        }
    }

    @Override
    public long bytes() {
        return range == null
                ? files.stream().mapToLong(file -> file.entry().size()).sum()
                : range.endExclusive() - range.start();
    }

    @Override
    public void read(ScanRequest request, RowWriter rows) {
        FileFormat.Reader reader = decoder.factory().open(request, rows);
        long total = bytes();
        long done = 0;
        try (FileIO io = FileIO.of(Address.parse(place, Path.of("")))) {
            if (io instanceof ObjectStoreIO store && !sent) {
                store.expect(files.stream().map(FileListing.Item::entry).toList());
            }
            for (FileListing.Item file : files) {
                Map<String, String> columns = new LinkedHashMap<>(partition);
                columns.putAll(file.partition());
                rows.beginFile(new FileInfo(
                        file.address(), file.label(), columns, tableColumns, range != null && range.start() > 0));
                long before = done;
                try {
                    FileIO.Entry entry = sent && !(io instanceof ObjectStoreIO)
                            ? lookUpAgain(io, file.entry().size())
                            : file.entry();
                    if (range == null) {
                        decoder.read(
                                io,
                                entry,
                                file,
                                reader,
                                rows,
                                (read, all) -> rows.progress(before + read, total == 0 ? all : total));
                    } else {
                        decoder.readLines(io, entry, range, reader, rows);
                    }
                } catch (IOException e) {
                    throw RunException.of("read " + file.address(), e);
                }
                done += file.entry().size();
            }
        }
        reader.finish();
    }

    /** Finds the file on a worker, and fails if its size differs, so that splits do not mix two versions of a file. */
    static FileIO.Entry lookUpAgain(FileIO io, long listedSize) throws IOException {
        FileIO.Entry entry = io.find(io.path())
                .orElseThrow(() -> new IOException(
                        "a worker does not find it; put it on HDFS, or at the same path on every machine"));
        if (entry.size() != listedSize) {
            throw new IOException("it had " + Words.count(listedSize, "byte") + ", and a worker finds "
                    + Words.number(entry.size()) + "; it is being written, or that machine has another copy");
        }
        return entry;
    }
}
