<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.firn</groupId>
  <artifactId>lake-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>Keeps Firn's modules at one version. It has no parent, so it pins nothing else.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.firn</groupId>
        <artifactId>lake-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.firn</groupId>
        <artifactId>lake-sql</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.firn</groupId>
        <artifactId>lake-volume</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.firn</groupId>
        <artifactId>lake-catalog</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.firn</groupId>
        <artifactId>lake-engine</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.firn</groupId>
        <artifactId>lake-dml</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.firn</groupId>
        <artifactId>lake-external</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.firn</groupId>
        <artifactId>lake-dynamic</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.firn</groupId>
        <artifactId>lake-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
