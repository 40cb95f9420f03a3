package dq.source;

import dq.decode.Unpacker;
import dq.decode.Unreadable;
import java.io.IOException;
import java.util.Arrays;

/** Reads a file of change events. It has no keys, so no event takes the place of an earlier one. */
final class ChangeFile {
    private ChangeFile() {}

    static void read(RecordReader records, Load load) throws IOException {
        Unpacker unpacker = new Unpacker(load.source.packing());
        Intake intake = load.intake();
        for (long id = load.firstId(); records.next(); id++) {
            try {
                if (records.cut()) {
                    intake.addTooLong(id, records.bytes(), records.start());
                    continue;
                }
                if (records.fault != null) {
                    throw new Unreadable(records.fault);
                }
                Unpacker.Change change =
                        unpacker.unpack(Arrays.copyOfRange(records.bytes(), records.start(), records.end()));
                if (change.effect() != Unpacker.Effect.ADDS) {
                    load.warn(
                            "a file has no keys, so an update is one more row and a delete removes none; read the topic for the table's state");
                }
                byte[] row = change.row();
                load.addMessage(id, Intake.NO_TIME, row, 0, row == null ? 0 : row.length);
            } catch (Unreadable e) {
                intake.addMalformed(
                        id, records.bytes(), records.start(), records.end(), String.valueOf(e.getMessage()));
            }
        }
    }
}
