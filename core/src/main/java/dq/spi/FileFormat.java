package dq.spi;

import dq.config.Key;
import dq.config.Section;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/** A format of files, such as CSV. To add one, implement this and list it in {@code FileFormats}. */
public interface FileFormat {
    /** Its name under the {@code format} key. */
    String name();

    /** The endings of file names that imply it, without the dot. */
    List<String> extensions();

    /** The source keys that only this format takes. */
    default List<Key> keys() {
        return List.of();
    }

    /** Whether its files are not text, so that they have no {@code encoding} and are read by {@link InputFile#path}. */
    default boolean isBinary() {
        return false;
    }

    /** Reads its own keys of a source. */
    ReaderFactory configure(Section keys);

    /** A format with its keys read. It travels to Spark's executors inside a split. */
    interface ReaderFactory extends Serializable {
        /** Makes the reader for the files of one split. */
        Reader open(ScanRequest request, RowWriter rows);

        /** Whether each line of a file that starts so is a record, so that several readers can each take a part of it. */
        default boolean isSplittable(InputStream start) throws IOException {
            return false;
        }
    }

    /** Writes the records of one file after another. */
    interface Reader {
        void read(InputFile file) throws IOException;

        /** Called after the last file. */
        default void finish() {}
    }

    /** One file, which is already unpacked if it was gzip or zstd. A reader takes either its stream or its path. */
    interface InputFile {
        String name();

        /** Its bytes. Text is in UTF-8, whatever the source's {@code encoding}. */
        InputStream stream() throws IOException;

        /** A local file with its bytes, for a format that cannot be read from start to end. */
        Path path() throws IOException;

        /** Whether the stream has only some of the file's lines. See {@link ReaderFactory#isSplittable}. */
        boolean isPart();
    }
}
