package dq.spi;

import dq.config.Key;
import dq.config.Section;
import dq.io.FileIO;
import dq.io.ObjectStoreIO;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A format of files, such as CSV. To add one, implement this and list it in {@code FileFormats}. */
public interface FileFormat {
    /** Returns the name that selects this format under the {@code format} key. */
    String name();

    /** Returns the file extensions that imply this format, without the dot. */
    List<String> extensions();

    /** Describes the source keys that only this format takes. */
    default List<Key> keys() {
        return List.of();
    }

    /**
     * Returns whether the files are binary. If so, they have no {@code encoding} and are read by {@link
     * InputFile#path}.
     */
    default boolean isBinary() {
        return false;
    }

    /** Parses the source keys that belong to this format. */
    ReaderFactory configure(Section keys);

    /** A configured format. It is serialized as part of a split and sent to Spark's executors. */
    interface ReaderFactory extends Serializable {
        /** Creates the reader for the files of one split. */
        Reader open(ScanRequest request, RowWriter rows);

        /** Returns whether a file with this beginning has one record per line, so that several readers can share it. */
        default boolean isSplittable(InputStream start) throws IOException {
            return false;
        }
    }

    /** Reads files one after another, and writes their records to a {@link RowWriter}. */
    interface Reader {
        void read(InputFile file) throws IOException;

        /** Called after the last file. */
        default void finish() {}
    }

    /** A file to read, already decompressed if it was gzip or zstd. A reader uses either its stream or its path. */
    interface InputFile {
        String name();

        /** Returns the file's bytes. Text is in UTF-8, whatever the source's {@code encoding}. */
        InputStream stream() throws IOException;

        /** Returns a local file with the same bytes, for a format that needs random access. */
        Path path() throws IOException;

        /** Returns the file on this machine, if the stream has exactly its bytes. */
        Optional<Path> local();

        /** Returns the means to fetch parts of the file, if it is in an object store and not compressed. */
        Optional<StoredObject> object();

        /** Returns whether the stream has only some of the file's lines. See {@link ReaderFactory#isSplittable}. */
        boolean isPart();
    }

    /** A file in an object store. */
    record StoredObject(ObjectStoreIO store, FileIO.Entry entry) {}
}
