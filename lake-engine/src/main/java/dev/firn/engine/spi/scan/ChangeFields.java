package dev.firn.engine.spi.scan;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import java.util.List;

/** The columns that a stream, or a CHANGES clause, adds to those of its source. */
public final class ChangeFields {
    public static final Field ACTION = new Field("METADATA$ACTION", SqlType.VARCHAR);
    public static final Field IS_UPDATE = new Field("METADATA$ISUPDATE", SqlType.BOOLEAN);
    public static final Field ROW_ID = new Field("METADATA$ROW_ID", SqlType.VARCHAR);
    public static final List<Field> ALL = List.of(ACTION, IS_UPDATE, ROW_ID);

    private ChangeFields() {}
}
