/*
 * Snowflake's SQL, as far as Firn takes it. A new keyword that Snowflake does not reserve must be added to
 * nonReserved. After a dot or a path's colon any word is a name: the token source sees to that.
 */
grammar Sql;

options { caseInsensitive = true; }

// A word of a kind of object that objectKind does not list. See KindWords.
tokens { KIND_WORD }

singleStatement : statement ('->>' statement)* ';'* EOF ;
singleExpression : expr EOF ;
singleQuery : query ';'* EOF ;
singleType : type EOF ;
singleOptions : option* EOF ;

statement
    : query                                                                                      #selectStatement
    | 'EXPLAIN' ('USING' identifier)? statement                                                  #explain
    | 'INSERT' overwrite='OVERWRITE'? 'INTO' objectName ('DELETING' 'WHERE' '(' expr ')')?
        identifierList? query                                                                    #insert
    | 'INSERT' overwrite='OVERWRITE'? reach=('ALL' | 'FIRST')
        (always+=into+ | branch+ ('ELSE' otherwise+=into+)?) query                               #multiInsert
    | 'UPDATE' target 'SET' settings ('FROM' tables)? ('WHERE' expr)?                            #update
    | 'DELETE' 'FROM' target ('USING' tables)? ('WHERE' expr)?                                   #delete
    | 'MERGE' 'INTO' target 'USING' tableFactor 'ON' expr mergeClause+                           #merge
    | 'TRUNCATE' objectKind? ifExists? objectName                                                #truncate
    | access                                                                                     #accessStatement
    | createHead 'FUNCTION' ifNotExists? objectName '(' (parameter (',' parameter)*)? ')'
        'RETURNS' type functionTrait* 'AS' string                                                #createFunction
    | createHead 'PIPE' ifNotExists? objectName option* 'AS' ('(' statement ')' | statement)     #createPipe
    | createHead 'TASK' ifNotExists? objectName taskClause* ('AS' taskBody)?                     #createTask
    | 'ALTER' 'TASK' ifExists? objectName taskChange                                             #alterTask
    | 'EXECUTE' 'TASK' objectName ('USING' option | retry='RETRY' 'LAST')? await='AWAIT'?        #executeTask
    | createHead objectKind ifNotExists? objectName
        option* ('(' tableElement (',' tableElement)* ')' option*)? ('AS' query)?                #create
    | 'ALTER' ('ACCOUNT' | objectKind ifExists? objectName) upkeepAction (dry='DRY' 'RUN')?      #maintain
    | 'ALTER' kind=('SESSION' | 'ACCOUNT') alteration                                            #alterSettings
    | 'ALTER' objectKind ifExists? objectName versionAction                                      #alterVersions
    | 'ALTER' objectKind ifExists? objectName (',' objectName)* alteration                       #alter
    | verb=('DROP' | 'UNDROP' | 'DESCRIBE' | 'DESC' | 'EXPLAIN') objectKind ifExists? objectName
        signature? behavior=('CASCADE' | 'RESTRICT')?                                            #onObject
    | 'COMMENT' ifExists? 'ON' (objectKind | 'COLUMN') objectName 'IS' string                    #commentOn
    | 'USE' objectKind? objectName                                                               #use
    | 'SHOW' terse='TERSE'? showWords+=showWord+? history='HISTORY'? ('LIKE' like=string)?
        ('IN' (scope=('ACCOUNT' | 'DATABASE' | 'SCHEMA' | 'TABLE' | 'VIEW') objectName? | objectName))?
        ('STARTS' 'WITH' prefix=string)? ('LIMIT' INTEGER ('FROM' from=string)?)?                #show
    | verb=('LIST' | 'LS' | 'REMOVE' | 'RM') stage option*                                       #onStage
    | 'PUT' localPath stage option*                                                              #put
    | 'GET' stage localPath option*                                                              #get
    | copy                                                                                       #copyStatement
    | (verb='BEGIN' ('WORK' | 'TRANSACTION')? | verb='START' 'TRANSACTION') ('NAME' identifier)? #begin
    | verb=('COMMIT' | 'ROLLBACK') 'WORK'?                                                       #end
    | 'SET' (identifier | identifierList) '=' expr                                               #setVariables
    | 'UNSET' (identifier | identifierList)                                                      #unsetVariables
    | 'EXECUTE' 'IMMEDIATE' expr ('USING' '(' exprs ')')?                                        #immediate
    ;

// Data manipulation

target : objectName ('AS'? identifier)? ;
settings : setting (',' setting)* ;
setting : name '=' expr ;
branch : 'WHEN' expr 'THEN' into+ ;
into : 'INTO' objectName identifierList? ('VALUES' '(' exprs ')')? ;

copy
    : 'COPY' 'INTO'
        ( table=objectName identifierList? ('FROM' (place | '(' query ')'))?
        | place 'FROM' (source=objectName | '(' query ')') ('PARTITION' 'BY' expr)?)
        (option | flags+=identifier)*
    ;

place : STAGE_PATH | STRING | URL ;

mergeClause
    : 'WHEN' not='NOT'? 'MATCHED' ('BY' (source='SOURCE' | 'TARGET'))? ('AND' expr)? 'THEN'
        ( action='UPDATE' ('SET' settings | byName='ALL' 'BY' 'NAME')
        | action='DELETE'
        | action='INSERT' (identifierList? 'VALUES' '(' exprs ')' | byName='ALL' 'BY' 'NAME'))
    ;

// Definitions

createHead
    : 'CREATE' ('OR' existing=('REPLACE' | 'ALTER'))? ('LOCAL' | 'GLOBAL')?
        lifetime=('TRANSIENT' | 'TEMPORARY' | 'TEMP' | 'VOLATILE')?
    ;

objectKind
    : 'USER'
    | 'PIPE' | 'NOTIFICATION' 'INTEGRATION' | 'CATALOG' 'INTEGRATION'
    | 'DYNAMIC'? 'ICEBERG'? 'TABLE' | 'EXTERNAL' ('TABLE' | 'VOLUME') | 'MATERIALIZED'? 'VIEW' | 'FILE' 'FORMAT'
    | 'STREAM' | 'TASK'
    | 'DATABASE' | 'SCHEMA' | 'WAREHOUSE' | 'STORAGE'? 'INTEGRATION' | 'STAGE' | 'FUNCTION' | 'ROLE'
    | KIND_WORD+
    ;

taskClause : option | after='AFTER' objectName (',' objectName)* | 'WHEN' expr ;
taskBody : (~';' | ';')+ ;

taskChange
    : verb=('ADD' | 'REMOVE') 'AFTER' objectName (',' objectName)*
    | verb='MODIFY' ('AS' taskBody | 'WHEN' expr)
    | verb='REMOVE' 'WHEN'
    ;

showWord : identifier | 'TABLE' ;
ifExists : 'IF' 'EXISTS' ;
ifNotExists : 'IF' 'NOT' 'EXISTS' ;
signature : '(' (type (',' type)*)? ')' ;
parameter : identifier type ;
functionTrait : 'LANGUAGE' language=identifier | 'NOT'? 'NULL' | 'IMMUTABLE' | 'VOLATILE' | 'MEMOIZABLE' | option ;

tableElement
    : ('CONSTRAINT' identifier)?
        (primaryKey='PRIMARY' 'KEY' identifierList | 'UNIQUE' identifierList | 'FOREIGN' 'KEY' identifierList references)
    | columnDefinition
    ;

columnDefinition : identifier type? columnTrait* ;

columnTrait
    : notNull='NOT' 'NULL'
    | 'NULL'
    | 'DEFAULT' defaultValue=expr
    | 'AS' virtual=expr
    | 'COMMENT' string
    | ('CONSTRAINT' identifier)? (primaryKey='PRIMARY' 'KEY' | 'UNIQUE' | ('FOREIGN' 'KEY')? references)
    ;

references : 'REFERENCES' objectName identifierList? ;

option
    : ','? 'WITH'? identifier ('=' | '=>') optionValue                                           #namedOption
    | clause=('PARTITION' | 'CLUSTER') 'BY' 'LINEAR'? '(' exprs ')'                              #byOption
    | ('IMMUTABLE' | 'FROZEN') 'WHERE' '(' expr ')'                                              #immutableOption
    | (clause='LIKE' | clause='CLONE' | clause='BACKFILL' 'FROM') objectName travel?             #sourceOption
    | 'ON' objectKind objectName travel?                                                         #onOption
    | 'USING' 'TEMPLATE' expr                                                                    #templateOption
    | 'COPY' 'GRANTS'                                                                            #grantsOption
    | 'IGNORE' 'TABLES' 'WITH' 'INSUFFICIENT' 'DATA' 'RETENTION'                                 #ignoreOption
    ;

optionValue
    : constant                                                                                   #constantValue
    | '-' number                                                                                 #negativeValue
    | (name | 'FULL' | 'ALL' | 'DEFAULT')                                                        #wordValue
    | STAGE_PATH                                                                                 #stageValue
    | '(' option+ ')'                                                                            #groupValue
    | '(' property (',' property)* ')'                                                           #propertiesValue
    | '(' (optionValue (',' optionValue)*)? ')'                                                  #sequenceValue
    ;

property : string '=' constant ;

alteration
    : 'SET'? option+                                                                             #setOptions
    | 'UNSET' identifier 'WHERE'? (',' identifier 'WHERE'?)*                                     #unsetOptions
    | 'RENAME' 'TO' objectName                                                                   #rename
    | 'SWAP' 'WITH' objectName                                                                   #swap
    | 'REFRESH' (string | 'COPY' 'SESSION' | how=IDENTIFIER_WORD)?                               #refresh
    | 'REFRESH' option+                                                                          #refreshWith
    | 'ADD' 'PARTITION' '(' identifier '=' string (',' identifier '=' string)* ')' 'LOCATION' folder=string #addPartition
    | 'DROP' 'PARTITION' 'LOCATION' string                                                       #dropPartition
    | verb=('ADD' | 'REMOVE') 'FILES' '(' string (',' string)* ')'                               #files
    | ('ADD' 'STORAGE_LOCATION' '=' optionValue | 'REMOVE' 'STORAGE_LOCATION' string)            #storageLocation
    | 'UPDATE' 'STORAGE_LOCATION' '='? string option+                                            #updateLocation
    | 'CONVERT' 'TO' 'MANAGED' option*                                                           #convert
    | 'UPDATE' 'LINKED_CATALOG' 'SET'? option+                                                   #relink
    | tableAlteration                                                                            #ofTable
    | (IDENTIFIER_WORD | 'ADD' | 'DROP' | 'ALTER' | 'MODIFY' | 'RENAME' 'COLUMN') ~(';' | '->>')* #otherAlteration
    ;

tableAlteration
    : 'ADD' ('CONSTRAINT' identifier)?
        ((primaryKey='PRIMARY' 'KEY' | 'UNIQUE') identifierList | 'FOREIGN' 'KEY' identifierList references) #addConstraint
    | ('ADD' 'PARTITION' 'BY' terms | 'DROP' 'PARTITION' 'BY' terms?
        | 'REPLACE' 'PARTITION' 'BY' terms ('WITH' terms)?)                                      #repartition
    | 'ADD' (newColumn (',' newColumn)* | 'COLUMN'? '(' newColumn (',' newColumn)* ')')          #addColumns
    | 'DROP' 'CLUSTERING' 'KEY'                                                                  #dropClustering
    | 'DROP' 'PRIMARY' 'KEY'                                                                     #dropKey
    | 'DROP' 'COLUMN'? ifExists? (identifier (',' 'COLUMN'? identifier)* | identifierList)       #dropColumns
    | 'RENAME' 'COLUMN' identifier 'TO' identifier                                               #renameColumn
    | ('ALTER' | 'MODIFY')
        (columnChanges (',' columnChanges)* | '(' columnChanges (',' columnChanges)* ')')        #changeColumns
    | 'UPGRADE' 'TO' 'ICEBERG' 'VERSION' INTEGER                                                 #upgrade
    ;

versionAction
    : 'CREATE' ('OR' existing='REPLACE')? 'TAG' ifNotExists? constant travel?
    | 'DROP' 'TAG' ifExists? constant
    | 'ROLLBACK' 'TO'? travel
    ;

terms : '(' exprs ')' | exprs ;
newColumn : 'COLUMN'? ifNotExists? columnDefinition ;
columnChanges : 'COLUMN'? identifier columnChange+ ;

columnChange
    : ('SET' | 'DROP')? 'NOT' 'NULL' | 'DROP' 'DEFAULT' | 'SET' 'DEFAULT' expr
    | comment='COMMENT' string | 'UNSET' comment='COMMENT' | (('SET' 'DATA')? 'TYPE')? type ('RENAME' fields=identifier)?
    ;

upkeepAction
    : 'MAINTAIN' | 'COMPACT' | 'RECLUSTER' | 'REWRITE' 'MANIFESTS' | 'EXPIRE' 'SNAPSHOTS' | 'REMOVE' 'ORPHAN' 'FILES'
    ;

// Roles and grants

access
    : ('GRANT' 'ROLE' objectName (',' objectName)* 'TO' | 'REVOKE' 'ROLE' objectName (',' objectName)* 'FROM')
      grantee                                                                                    #grantRole
    | 'GRANT' privileges 'TO' grantee
      (passOn='WITH' 'GRANT' 'OPTION' | ending=('COPY' | 'REVOKE') 'CURRENT' 'GRANTS')?          #grantPrivileges
    | 'REVOKE' (passOn='GRANT' 'OPTION' 'FOR')? privileges 'FROM' grantee
      ending=('CASCADE' | 'RESTRICT')?                                                           #revokePrivileges
    | 'SHOW' 'GRANTS' ('ON' securable | 'TO' grantee | 'OF' 'ROLE' objectName)?                  #showGrants
    | 'SHOW' 'FUTURE' 'GRANTS' ('IN' container=('SCHEMA' | 'DATABASE') objectName | 'TO' grantee) #showFutureGrants
    | 'USE' 'SECONDARY' 'ROLES' ('ALL' | identifier (',' identifier)*)                           #secondaryRoles
    | 'ALTER' 'USER' objectName? verb=('ADD' | 'REMOVE') ('PROGRAMMATIC' 'ACCESS' 'TOKEN' | 'PAT')
      identifier option*                                                                         #changeToken
    | 'SHOW' 'USER' ('PROGRAMMATIC' 'ACCESS' 'TOKENS' | 'PATS') ('FOR' 'USER' objectName)?       #showTokens
    ;

privileges : privilege (',' privilege)* 'ON' securable ;
privilege : (identifier | 'ALL' | 'CREATE' | 'DELETE' | 'INSERT' | 'SELECT' | 'TABLE' | 'UPDATE')+ ;
grantee : ('ROLE' | user='USER')? objectName ;

securable
    : 'ACCOUNT'
    | reach=('ALL' | 'FUTURE') showWord+ 'IN' container=('SCHEMA' | 'DATABASE') objectName
    | showWord+ objectName signature?
    ;

// Queries

query
    : ('WITH' 'RECURSIVE'? commonTable (',' commonTable)*)? union
        ('ORDER' 'BY' (orderings | all='ALL' direction))?
        ( 'LIMIT' limit=constant ('OFFSET' offset=constant)?
        | ('OFFSET' offset=constant ('ROW' | 'ROWS')?)?
            ('FETCH' ('FIRST' | 'NEXT')? limit=constant ('ROW' | 'ROWS')? 'ONLY'?)?)
    ;

commonTable : identifier identifierList? 'AS' '(' query ')' ;
union : intersection (unionOperator intersection)* ;
unionOperator : operator=('UNION' | 'EXCEPT' | 'MINUS') (all='ALL' | 'DISTINCT')? (byName='BY' 'NAME')? ;
intersection : queryTerm ('INTERSECT' 'DISTINCT'? queryTerm)* ;
queryTerm : select | values | '(' query ')' ;
values : 'VALUES' row (',' row)* ;
row : '(' exprs ')' ;

select
    : 'SELECT' (distinct='DISTINCT' | 'ALL')? ('TOP' top=constant)? selectItem (',' selectItem)* ','?
        ('FROM' tables)? ('WHERE' where=expr)? ('GROUP' 'BY' (all='ALL' | grouping (',' grouping)*))?
        ('HAVING' having=expr)? ('QUALIFY' qualify=expr)?
    ;

selectItem : star | aliased ;
aliased : expr ('AS'? identifier)? ;

star
    : (name '.')? '*'
        ('ILIKE' string | 'EXCLUDE' (excluded=identifier | identifierList))?
        ('REPLACE' '(' replacement (',' replacement)* ')')?
        ('RENAME' (renaming | '(' renaming (',' renaming)* ')'))?
    ;

replacement : expr 'AS'? identifier ;
renaming : identifier 'AS'? identifier ;

grouping
    : kind=('ROLLUP' | 'CUBE') '(' exprs ')'
    | kind='GROUPING' 'SETS' '(' grouping (',' grouping)* ')'
    | '(' ')'
    | expr
    ;

orderings : ordering (',' ordering)* ;
ordering : expr direction ;
direction : ('ASC' | descending='DESC')? ('NULLS' nulls=('FIRST' | 'LAST'))? ;

tables : joinedTable (',' joinedTable)* ;
joinedTable : tableFactor join* ;

join
    : natural='NATURAL'? (kind=('INNER' | 'CROSS' | 'ASOF') | kind=('LEFT' | 'RIGHT' | 'FULL') 'OUTER'?)? 'JOIN'
        tableFactor ('MATCH_CONDITION' '(' nearest=expr ')')? ('ON' on=expr | 'USING' identifierList)?
    ;

tableFactor : tablePrimary tableSuffix* ;

tablePrimary
    : stage ('(' option+ ')')?                                                                   #stagedTable
    | 'DYNAMIC_TABLE_REFRESH_BOUNDARY' '(' objectName ')'                                        #boundaryTable
    | 'DIRECTORY' '(' stage ')'                                                                  #directoryTable
    | objectName 'CHANGES' '(' label=identifier '=>' ('DEFAULT' | information=identifier) ')'
        travel ('END' '(' end=identifier '=>' expr ')')?                                         #changedTable
    | objectName travel?                                                                         #namedTable
    | POSITIONAL                                                                                 #pipedTable
    | lateral='LATERAL'? '(' query ')'                                                           #derivedTable
    | values                                                                                     #valuesTable
    | 'LATERAL'? 'TABLE' '(' name '(' arguments? ')' ')'                                         #functionTable
    | 'LATERAL' name '(' arguments? ')'                                                          #lateralTable
    | 'TABLE' '(' constant ')'                                                                   #literalTable
    | '(' joinedTable ')'                                                                        #nestedTable
    ;

tableSuffix
    : 'PIVOT' '(' aggregate=aliased 'FOR' name
        'IN' '(' ('ANY' ('ORDER' 'BY' orderings)? | query | items+=aliased (',' items+=aliased)*) ')'
        ('DEFAULT' 'ON' 'NULL' '(' expr ')')? ')'                                                #pivot
    | 'UNPIVOT' ((include='INCLUDE' | 'EXCLUDE') 'NULLS')?
        '(' identifier 'FOR' identifier 'IN' '(' aliased (',' aliased)* ')' ')'                  #unpivot
    | ('SAMPLE' | 'TABLESAMPLE') ('BERNOULLI' | 'ROW' | 'SYSTEM' | 'BLOCK')? '(' size=constant rows='ROWS'? ')'
        (('SEED' | 'REPEATABLE') '(' seed=constant ')')?                                         #sample
    | 'AS'? identifier identifierList?                                                           #alias
    ;

travel : when=('AT' | 'BEFORE') '(' identifier '=>' expr ')' ;
stage : STAGE_PATH | STRING ;
localPath : URL | STRING ;

// Expressions. AND and OR are lists, so that a long chain is not a deep tree.

exprs : expr (',' expr)* ;
expr : conjunction ('OR' conjunction)* ;
conjunction : negation ('AND' negation)* ;
negation : nots+='NOT'* value predicate* ;

predicate
    : operator=comparator quantifier=('ANY' | 'SOME' | 'ALL') '(' query ')'                      #quantified
    | operator=comparator value                                                                  #comparison
    | not='NOT'? 'BETWEEN' value 'AND' value                                                     #between
    | not='NOT'? 'IN' '(' (query | exprs) ')'                                                    #in
    | not='NOT'? operator=('LIKE' | 'ILIKE') quantifier=('ANY' | 'ALL') '(' exprs ')'
        ('ESCAPE' escape=constant)?                                                              #likeAny
    | not='NOT'? operator=('LIKE' | 'ILIKE' | 'RLIKE' | 'REGEXP') value
        ('ESCAPE' escape=constant)?                                                              #like
    | 'IS' not='NOT'? ('NULL' | 'DISTINCT' 'FROM' value)                                         #is
    ;

comparator : '=' | '<>' | '!=' | '<' | '<=' | '>' | '>=' ;

value
    : primary postfix*                                                                           #operand
    | operator=('+' | '-') value                                                                 #unary
    | value operator=('*' | '/' | '%') value                                                     #binary
    | value operator=('+' | '-' | '||') value                                                    #binary
    ;

postfix : '::' type | (':' | '.') identifier | '[' expr ']' ;

primary
    : constant                                                                                   #literal
    | 'INTERVAL' string unit=('YEAR' | 'MONTH' | 'DAY' | 'HOUR' | 'MINUTE' | 'SECOND')?          #interval
    | identifier string                                                                          #typedLiteral
    | 'DEFAULT'                                                                                  #default
    | 'CASE' subject=expr? ('WHEN' branches+=expr 'THEN' branches+=expr)+
        ('ELSE' branches+=expr)? 'END'                                                           #case
    | function=('CAST' | 'TRY_CAST') '(' expr 'AS' type ')'                                      #cast
    | 'EXTRACT' '(' (identifier | string) 'FROM' expr ')'                                        #extract
    | 'POSITION' '(' value 'IN' value ')'                                                        #position
    | 'IDENTIFIER' '(' constant ')' call?                                                        #indirect
    | word=('LEFT' | 'RIGHT' | 'INSERT' | 'LIKE' | 'ILIKE' | 'RLIKE' | 'REGEXP') call            #keywordCall
    | (name '.')? POSITIONAL                                                                     #positional
    | name call?                                                                                 #reference
    | 'EXISTS' '(' query ')'                                                                     #exists
    | '(' query ')'                                                                              #scalar
    | '(' exprs ')'                                                                              #parenthesized
    | '[' exprs? ']'                                                                             #array
    | '{' (star | STRING ':' expr (',' STRING ':' expr)*)? '}'                                   #object
    ;

call
    : '(' (distinct='DISTINCT' | 'ALL')? arguments? inner=nullTreatment? ')'
        ('WITHIN' 'GROUP' '(' 'ORDER' 'BY' orderings ')')?
        (('FROM' from=('FIRST' | 'LAST'))? outer=nullTreatment? over)?
    ;

arguments : argument (',' argument)* ;

argument
    : identifier '=>' expr                                                                       #namedArgument
    | (lambdaParameter | '(' lambdaParameter (',' lambdaParameter)* ')') '->' expr               #lambda
    | star                                                                                       #starArgument
    | expr                                                                                       #plainArgument
    ;

lambdaParameter : identifier type? ;
nullTreatment : (ignore='IGNORE' | 'RESPECT') 'NULLS' ;

over
    : 'OVER' '(' ('PARTITION' 'BY' exprs)? ('ORDER' 'BY' orderings)?
        (unit=('ROWS' | 'RANGE') (bound | 'BETWEEN' bound 'AND' bound))? ')'
    ;

bound : 'CURRENT' 'ROW' | ('UNBOUNDED' | primary) side=('PRECEDING' | 'FOLLOWING') ;

constant
    : number | string | word=('NULL' | 'TRUE' | 'FALSE') | BINARY | VARIABLE | placeholder='?' | ':' INTEGER
    ;

number : INTEGER | DECIMAL ;
string : STRING | RAW_STRING ;

type
    : identifier ('PRECISION' | 'VARYING')? ('(' typeArgument (',' typeArgument)* ')')?
        (zone=('WITH' | 'WITHOUT') local='LOCAL'? 'TIME' 'ZONE')?
    ;

typeArgument : INTEGER | identifier? type ('NOT' 'NULL')? ;

// Names

objectName : 'IDENTIFIER' '(' constant ')' | name ;
name : identifier (dots+=('.' | '..') identifier)* ;
identifierList : '(' identifier (',' identifier)* ')' ;
identifier : IDENTIFIER_WORD | QUOTED | nonReserved ;

nonReserved
    : 'COMPACT' | 'DRY' | 'EXPIRE' | 'MAINTAIN' | 'MANIFESTS' | 'ORPHAN' | 'RECLUSTER' | 'REWRITE' | 'RUN' | 'SNAPSHOTS'
    | 'ACCOUNT' | 'ADD' | 'ASC' | 'AT' | 'BACKFILL' | 'BEFORE' | 'BEGIN' | 'BERNOULLI' | 'BLOCK' | 'CASCADE' | 'CLONE'
    | 'ACCESS' | 'FUTURE' | 'OPTION' | 'PAT' | 'PATS' | 'PROGRAMMATIC' | 'ROLES' | 'SECONDARY' | 'TOKEN' | 'TOKENS' | 'USER'
    | 'CLUSTER' | 'COMMENT' | 'COMMIT' | 'COPY' | 'CUBE' | 'DATABASE' | 'DAY' | 'DELETING' | 'DESC' | 'DESCRIBE'
    | 'DYNAMIC' | 'END' | 'ESCAPE' | 'EXCLUDE' | 'EXECUTE' | 'EXPLAIN' | 'EXTERNAL' | 'EXTRACT' | 'FETCH' | 'FILE'
    | 'FILES' | 'FIRST' | 'FOREIGN' | 'FORMAT' | 'FROZEN' | 'FUNCTION' | 'GLOBAL' | 'GRANTS' | 'GROUPING' | 'HISTORY'
    | 'HOUR' | 'ICEBERG' | 'IDENTIFIER' | 'IF' | 'IGNORE' | 'IMMEDIATE' | 'IMMUTABLE' | 'INCLUDE' | 'INTERVAL' | 'KEY'
    | 'LANGUAGE' | 'LAST' | 'LIMIT' | 'LINEAR' | 'LIST' | 'LOCAL' | 'LS' | 'MATCHED' | 'MATERIALIZED' | 'MEMOIZABLE'
    | 'MERGE' | 'MINUTE' | 'MONTH' | 'NAME' | 'NEXT' | 'NULLS' | 'OFFSET' | 'ONLY' | 'OUTER' | 'OVER' | 'OVERWRITE'
    | 'PARTITION' | 'PIVOT' | 'POSITION' | 'PRECEDING' | 'PRECISION' | 'PRIMARY' | 'RANGE' | 'RECURSIVE'
    | 'REFERENCES' | 'REFRESH' | 'REMOVE' | 'RENAME' | 'REPEATABLE' | 'REPLACE' | 'RESPECT' | 'RESTRICT' | 'RETURNS'
    | 'RM' | 'ROLE' | 'ROLLBACK' | 'ROLLUP' | 'SCHEMA' | 'SECOND' | 'SEED' | 'SESSION' | 'SETS' | 'SHOW' | 'SOURCE'
    | 'STAGE' | 'STARTS' | 'SWAP' | 'SYSTEM' | 'TARGET' | 'TEMP' | 'TEMPLATE' | 'TEMPORARY' | 'TERSE' | 'TIME' | 'TOP'
    | 'TRANSACTION' | 'TRANSIENT' | 'TRUNCATE' | 'UNBOUNDED' | 'UNDROP' | 'UNPIVOT' | 'UNSET' | 'USE' | 'VARYING'
    | 'INTEGRATION' | 'LOCATION' | 'NOTIFICATION' | 'PIPE'
    | 'AFTER' | 'AWAIT' | 'CHANGES' | 'RETRY' | 'STREAM' | 'TASK'
    | 'DYNAMIC_TABLE_REFRESH_BOUNDARY' | 'INSUFFICIENT' | 'RETENTION' | 'TABLES' | 'TAG'
    | 'CATALOG' | 'CONVERT' | 'LINKED_CATALOG' | 'MANAGED'
    | 'DIRECTORY' | 'GET' | 'PUT' | 'STORAGE'
    | 'VIEW' | 'VOLATILE' | 'VOLUME' | 'WAREHOUSE' | 'WITHIN' | 'WITHOUT' | 'WORK' | 'YEAR' | 'ZONE'
    | 'CLUSTERING' | 'DATA' | 'MODIFY' | 'STORAGE_LOCATION' | 'TYPE' | 'UPGRADE' | 'VERSION'
    ;

// Reserved, and part of nothing that Firn takes.
RESERVED : 'CONNECT' | 'CHECK' ;

STRING : '\'' (~['\\] | '\\' . | '\'\'')* '\'' ;
RAW_STRING : '$$' .*? '$$' ;
BINARY : 'X\'' ~'\''* '\'' ;
INTEGER : [0-9]+ ;
DECIMAL : ([0-9]+ '.' [0-9]* | '.' [0-9]+) EXPONENT? | [0-9]+ EXPONENT ;
IDENTIFIER_WORD : [A-Z_] [A-Z0-9_$]* ;
QUOTED : '"' (~'"' | '""')* '"' ;
POSITIONAL : '$' [0-9]+ ;
VARIABLE : '$' ([A-Z_] [A-Z0-9_$]* | QUOTED) ;
STAGE_PATH : '@' (~[ \t\r\n,;()"'] | QUOTED)+ ;
URL : [A-Z] [A-Z0-9]+ '://' ~[ \t\r\n;()']* ;
LINE_COMMENT : ('--' | '//') ~[\r\n]* -> skip ;
BLOCK_COMMENT : '/*' .*? '*/' -> skip ;
OPEN_COMMENT : '/*' (~'*' | '*'+ ~[*/])* '*'* EOF ;
SPACE : [ \t\r\n\f\u00A0\uFEFF]+ -> skip ;
UNEXPECTED : . ;

fragment EXPONENT : 'E' [+-]? [0-9]+ ;
