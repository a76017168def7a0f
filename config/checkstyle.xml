<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is Spotless's job. These are the house rules that a formatter cannot hold. -->
<module name="Checker">
  <module name="FileLength"><property name="max" value="600"/></module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="IllegalImport">
      <property name="illegalPkgs" value="sun, org.apache.iceberg.relocated, org.mockito"/>
    </module>
    <module name="RegexpSinglelineJava">
      <property name="format" value="\bSystem\.(getLogger|Logger)\b|\bLogger\.get(Anonymous)?(Logger|Global)\("/>
      <property name="message" value="Log through SLF4J."/>
    </module>
    <module name="NeedBraces"/>
    <module name="OneTopLevelClass"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="ModifierOrder"/>
    <module name="RedundantModifier"/>
    <module name="UnusedLocalVariable"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="StringLiteralEquality"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ConstantName"/>
    <module name="TypeName">
      <property name="format" value="^[A-Z][A-Za-z0-9]*(?&lt;!Impl|Util|Utils|Manager)$"/>
    </module>
    <module name="PackageName">
      <property name="format" value="^dev\.firn(\.(?!util\b|common\b)[a-z][a-z0-9]*)*$"/>
    </module>
    <module name="CyclomaticComplexity">
      <property name="max" value="15"/>
      <property name="switchBlockAsSingleDecisionPoint" value="true"/>
    </module>
    <module name="MissingJavadocType"/>
    <module name="TodoComment"><property name="format" value="TO[D]O|FIX[M]E"/></module>
  </module>
</module>
