package dev.firn.sql.spi.syntax;

import dev.firn.api.Lifetime;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.api.spi.CreateMode;
import java.util.List;
import java.util.Optional;

/**
 * A statement as written. DDL has one shape for every kind of object, so that a new kind or option needs a handler and
 * no grammar. A {@code kind} is in upper case and singular: TABLE, ICEBERG TABLE, DYNAMIC ICEBERG TABLE, FILE FORMAT.
 */
public sealed interface Statement {
    /** Returns the words that pick this statement's handler: SELECT, MERGE, CREATE STAGE, SHOW EXTERNAL TABLE. */
    String command();

    Position position();

    /** A statement whose command is a verb and a kind of object. */
    sealed interface Definition extends Statement {
        String verb();

        String kind();

        @Override
        default String command() {
            return verb() + " " + kind();
        }
    }

    /** A query, with the command SELECT or EXPLAIN. */
    record Select(String command, Query query, Position position) implements Statement {}

    /** EXPLAIN of anything but a query. */
    record Explain(Statement explained, Position position) implements Statement {
        @Override
        public String command() {
            return "EXPLAIN " + explained.command();
        }
    }

    /** Statements joined by {@code ->>}, which run one after the other; the last gives the result. */
    record Chain(List<Statement> links, Position position) implements Statement {
        @Override
        public String command() {
            return "->>";
        }
    }

    /**
     * CREATE, of anything but a function.
     *
     * @param primaryKey the columns of a PRIMARY KEY, inline or not; other constraints mean nothing and are dropped
     * @param text the whole statement
     */
    record Create(
            String kind,
            ObjectName name,
            CreateMode existing,
            Lifetime lifetime,
            List<ColumnDefinition> columns,
            List<Identifier> primaryKey,
            List<Option> options,
            Optional<Fragment<Query>> query,
            String text,
            Position position)
            implements Definition {
        @Override
        public String verb() {
            return "CREATE";
        }

        public Create withOptions(List<Option> others) {
            return new Create(kind, name, existing, lifetime, columns, primaryKey, others, query, text, position);
        }

        /**
         * Returns the command. CLONE is a command of its own, because it shares little with creating an object from a
         * definition.
         */
        @Override
        public String command() {
            return (options.stream().anyMatch(option -> option.name().equals("CLONE")) ? "CLONE " : "CREATE ") + kind;
        }
    }

    /**
     * CREATE PIPE.
     *
     * @param head all that stands before AS
     */
    record CreatePipe(Create head, Fragment<Statement> body) implements Statement {
        @Override
        public String command() {
            return "CREATE PIPE";
        }

        @Override
        public Position position() {
            return head.position();
        }
    }

    /** CREATE FUNCTION, whose body is an expression or a query. */
    record CreateFunction(
            ObjectName name,
            CreateMode existing,
            Lifetime lifetime,
            List<Node.Parameter> parameters,
            SqlType returns,
            List<Option> options,
            String body,
            Position position)
            implements Statement {
        @Override
        public String command() {
            return "CREATE FUNCTION";
        }
    }

    /**
     * ALTER.
     *
     * @param names none for SESSION and ACCOUNT; several only before REFRESH
     */
    record Alter(String kind, List<ObjectName> names, boolean ifExists, Alteration action, Position position)
            implements Definition {
        @Override
        public String verb() {
            return "ALTER";
        }

        public ObjectName name() {
            return names.get(0);
        }
    }

    /**
     * A verb and one object: DROP, UNDROP, DESCRIBE, USE or TRUNCATE. A bare {@code USE x} has the kind DATABASE, and
     * {@code USE x.y} SCHEMA.
     *
     * @param signature the parameter types after a function's name
     * @param restrict whether DROP ends in RESTRICT
     */
    record OnObject(
            String verb,
            String kind,
            ObjectName name,
            Optional<List<SqlType>> signature,
            boolean ifExists,
            boolean restrict,
            Position position)
            implements Definition {}

    /**
     * SHOW.
     *
     * @param scopeKind ACCOUNT, DATABASE, SCHEMA, TABLE or VIEW, where IN names one
     * @param scope the name after IN
     * @param from the name after {@code LIMIT n FROM}
     */
    record Show(
            String kind,
            boolean terse,
            boolean history,
            Optional<String> like,
            Optional<String> scopeKind,
            Optional<ObjectName> scope,
            Optional<String> startsWith,
            Optional<Long> limit,
            Optional<String> from,
            Position position)
            implements Definition {
        @Override
        public String verb() {
            return "SHOW";
        }
    }

    /** ALTER, of the tags or the current version of a table. */
    record AlterVersions(String kind, ObjectName name, boolean ifExists, VersionAction action, Position position)
            implements Definition {
        @Override
        public String verb() {
            return "ALTER VERSIONS OF";
        }
    }

    /**
     * Table maintenance, of one table or after ALTER ACCOUNT of all tables.
     *
     * @param action its words, such as EXPIRE SNAPSHOTS
     */
    record Maintain(
            String kind, Optional<ObjectName> table, boolean ifExists, String action, boolean dryRun, Position position)
            implements Statement {
        @Override
        public String command() {
            return "MAINTAIN " + kind;
        }
    }

    /** A statement about roles, grants or tokens. */
    record Access(String command, AccessAction action, Position position) implements Statement {}

    /** A command on staged files, such as LIST. */
    record OnStage(String command, StageReference location, List<Option> options, Position position)
            implements Statement {}

    /** PUT or GET, between a stage and a local path as it was written. */
    record Transfer(String command, String local, StageReference location, List<Option> options, Position position)
            implements Statement {}

    /** COPY INTO a table: from a place, from a query over staged files, or with neither from the table's own stage. */
    record CopyIntoTable(
            ObjectName table,
            List<Identifier> columns,
            Optional<Place> from,
            Optional<Query> transform,
            List<Option> options,
            Position position)
            implements Statement {
        @Override
        public String command() {
            return "COPY INTO TABLE";
        }
    }

    /** COPY INTO a location. */
    record CopyIntoLocation(
            Place place, TableReference source, Optional<Node> partitionBy, List<Option> options, Position position)
            implements Statement {
        @Override
        public String command() {
            return "COPY INTO LOCATION";
        }
    }

    /** A command without operands: BEGIN, COMMIT, ROLLBACK, or one that Firn knows by its first word alone. */
    record Bare(String command, Position position) implements Statement {}

    /** {@code SET (names) = (values)}, or UNSET, which has no values. */
    record Variables(String command, List<Identifier> names, List<Node> values, Position position)
            implements Statement {}

    /** EXECUTE TASK. */
    record ExecuteTask(ObjectName name, List<Option> options, boolean retryLast, boolean await, Position position)
            implements Statement {
        @Override
        public String command() {
            return "EXECUTE TASK";
        }
    }

    /** EXECUTE IMMEDIATE. */
    record Immediate(Node text, List<Node> using, Position position) implements Statement {
        @Override
        public String command() {
            return "EXECUTE IMMEDIATE";
        }
    }

    /**
     * INSERT into one table.
     *
     * @param deleting the predicate of {@code INSERT OVERWRITE ... DELETING WHERE}
     */
    record Insert(
            ObjectName table,
            boolean overwrite,
            Optional<Node> deleting,
            List<Identifier> columns,
            Query source,
            Position position)
            implements Statement {
        @Override
        public String command() {
            return "INSERT";
        }
    }

    /**
     * INSERT ALL or INSERT FIRST.
     *
     * @param branches an unconditional INSERT ALL has one, whose condition is TRUE
     * @param otherwise the targets after ELSE
     */
    record MultiInsert(
            boolean overwrite,
            boolean first,
            List<Branch> branches,
            List<Into> otherwise,
            Query source,
            Position position)
            implements Statement {
        @Override
        public String command() {
            return "INSERT ALL";
        }
    }

    /** {@code WHEN condition THEN INTO ...}. */
    record Branch(Node condition, List<Into> targets) {}

    /** {@code INTO table [(columns)] [VALUES (values)]}. */
    record Into(ObjectName table, List<Identifier> columns, List<Node> values) {}

    /** The table that UPDATE, DELETE or MERGE changes. */
    record Target(ObjectName table, Optional<Identifier> alias) {}

    /** {@code [t.]column = value}. */
    record Setting(Node.ColumnName column, Node value) {}

    /** UPDATE. */
    record Update(
            Target target, List<Setting> settings, List<TableReference> from, Optional<Node> where, Position position)
            implements Statement {
        @Override
        public String command() {
            return "UPDATE";
        }
    }

    /** DELETE. */
    record Delete(Target target, List<TableReference> using, Optional<Node> where, Position position)
            implements Statement {
        @Override
        public String command() {
            return "DELETE";
        }
    }

    /** MERGE. */
    record Merge(Target target, TableReference source, Node on, List<MergeClause> clauses, Position position)
            implements Statement {
        @Override
        public String command() {
            return "MERGE";
        }
    }
}
