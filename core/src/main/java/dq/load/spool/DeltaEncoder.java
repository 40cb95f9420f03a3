package dq.load.spool;

import dq.io.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes numbers in Parquet's DELTA_BINARY_PACKED encoding. Row ids, times and sequence numbers mostly differ little
 * from their neighbours, and then take a byte or none instead of eight. Differences are packed in whole bytes.
 */
final class DeltaEncoder {
    /** The differences in a block, which share one width. The format allows no fewer. */
    private static final int BLOCK = 128;

    private static final int LARGEST_BLOCK = (BLOCK + 2) * Long.BYTES;

    private final ByteBuffer out;
    private final long[] deltas = new long[BLOCK];

    private DeltaEncoder(int capacity) {
        out = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Encodes one or more plain numbers. Returns null if they would still take more than a quarter of their room. */
    static byte @Nullable [] encode(byte[] plain, int count) {
        int most = count * Long.BYTES / 4;
        DeltaEncoder encoder = new DeltaEncoder(most + 2 * LARGEST_BLOCK);
        int miniblocks = 1;
        putUnsigned(encoder.out, BLOCK);
        putUnsigned(encoder.out, miniblocks);
        putUnsigned(encoder.out, count);
        encoder.putSigned(number(plain, 0));
        for (int first = 1; first < count && encoder.out.position() <= most; first += BLOCK) {
            encoder.putBlock(plain, first, Math.min(BLOCK, count - first));
        }
        return encoder.out.position() <= most ? Arrays.copyOf(encoder.out.array(), encoder.out.position()) : null;
    }

    private static long number(byte[] plain, int index) {
        return Bytes.word(plain, index * Long.BYTES);
    }

    private void putBlock(byte[] plain, int first, int length) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = 0; i < length; i++) {
            deltas[i] = number(plain, first + i) - number(plain, first + i - 1);
            least = Math.min(least, deltas[i]);
            greatest = Math.max(greatest, deltas[i]);
        }
        int width = Long.BYTES - Long.numberOfLeadingZeros(greatest - least) / Byte.SIZE;
        putSigned(least);
        out.put((byte) (width * Byte.SIZE));
        int start = out.position();
        // Each difference overwrites the high zeros of the one before. The last block is padded with zeros.
        for (int i = 0; i < length && width > 0; i++) {
            out.putLong(start + i * width, deltas[i] - least);
        }
        out.position(start + BLOCK * width);
    }

    private void putSigned(long number) {
        putUnsigned(out, number << 1 ^ number >> (Long.SIZE - 1));
    }

    /** Writes a number seven bits at a time, as all of Parquet's encodings write their headers. */
    static void putUnsigned(ByteBuffer out, long number) {
        long rest = number;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        out.put((byte) rest);
    }
}
