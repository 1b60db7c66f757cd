<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-dependencies</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>

  <groupId>io.exclusiveschedule</groupId>
  <artifactId>exclusive-schedule</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Exclusive Schedule</name>
  <description>Makes a cluster of Spring applications behave like one scheduler.</description>

  <modules>
    <module>lock-api</module>
    <module>lock-test</module>
    <module>lock-spring-aop</module>
    <module>lock-spring-test</module>
    <module>lock-jdbc</module>
    <module>lock-redis</module>
    <module>lock-redis-registry</module>
    <module>lock-redisson</module>
    <module>lock-mongo</module>
    <module>lock-shedlock</module>
    <module>lock-dashboard</module>
    <module>lock-spring-boot-starter</module>
    <module>lock-bom</module>
    <module>fence-tests</module>
    <module>examples</module>
    <module>drills</module>
    <module>benchmarks</module>
    <module>project-rules</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <redisson.version>4.8.0</redisson.version>
    <shedlock.version>7.10.1</shedlock.version>
    <errorprone.flags>-Xplugin:ErrorProne -XepDisableWarningsInGeneratedCode -XepExcludedPaths:.*/target/generated-.*</errorprone.flags>
    <!--
      Tests are short-lived and wait on servers: the optimising compiler would only take their processor. They also spare
      the JVM's verifier, which the applications in compatibility/ run on these classes.
    -->
    <argLine>
      -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:MetaspaceSize=256m -XX:ReservedCodeCacheSize=256m
      -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote
    </argLine>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.exclusiveschedule</groupId>
        <artifactId>lock-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.exclusiveschedule</groupId>
        <artifactId>lock-test</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.exclusiveschedule</groupId>
        <artifactId>lock-spring-aop</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.exclusiveschedule</groupId>
        <artifactId>lock-spring-test</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.exclusiveschedule</groupId>
        <artifactId>lock-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.exclusiveschedule</groupId>
        <artifactId>lock-redis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.exclusiveschedule</groupId>
        <artifactId>lock-redis-registry</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.exclusiveschedule</groupId>
        <artifactId>lock-redisson</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.exclusiveschedule</groupId>
        <artifactId>lock-mongo</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.exclusiveschedule</groupId>
        <artifactId>lock-dashboard</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.exclusiveschedule</groupId>
        <artifactId>lock-shedlock</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.redisson</groupId>
        <artifactId>redisson</artifactId>
        <version>${redisson.version}</version>
      </dependency>
      <dependency>
        <groupId>net.javacrumbs.shedlock</groupId>
        <artifactId>shedlock-core</artifactId>
        <version>${shedlock.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-source-plugin</artifactId>
          <executions>
            <execution>
              <goals>
                <goal>jar-no-fork</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <configuration>
            <excludePackageNames>*.internal:*.internal.*</excludePackageNames>
            <doclint>all,-missing</doclint>
            <failOnWarnings>true</failOnWarnings>
            <quiet>true</quiet>
            <detectOfflineLinks>false</detectOfflineLinks>
            <additionalJOption>-J-XX:TieredStopAtLevel=1</additionalJOption>
          </configuration>
          <executions>
            <execution>
              <goals>
                <goal>jar</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <!-- The published POM of a module has no parent, so it brings none of Boot's versions with it. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.8.0</version>
        <configuration>
          <outputDirectory>${project.build.directory}</outputDirectory>
          <flattenedPomFilename>published.pom</flattenedPomFilename>
          <updatePomFile>true</updatePomFile>
          <pomElements>
            <name>interpolate</name>
            <description>interpolate</description>
          </pomElements>
        </configuration>
        <executions>
          <execution>
            <id>flat-pom</id>
            <phase>verify</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <!--
        Gradle takes the highest version that any POM names. So the published ones name those of Boot 3.5.0, the oldest
        that is supported, and leave out optional dependencies, of which some do not exist there.
      -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>oldest-versions</id>
            <phase>verify</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <macrodef name="oldest">
                  <attribute name="group"/>
                  <attribute name="version"/>
                  <sequential>
                    <replaceregexp file="${project.build.directory}/published.pom" flags="g" replace="\1@{version}"
                                   match="(&gt;@{group}&lt;/groupId&gt;\s*&lt;artifactId&gt;\S+\s*&lt;version&gt;)[^&lt;]+"/>
                  </sequential>
                </macrodef>
                <replaceregexp file="${project.build.directory}/published.pom" flags="gs" replace=""
                               match="\s*&lt;dependency&gt;((?!&lt;/dependency&gt;).)*?&lt;optional&gt;true.*?&lt;/dependency&gt;"/>
                <!-- That licence is Boot's, and came with its BOM. -->
                <replaceregexp file="${project.build.directory}/published.pom" flags="s" replace=""
                               match="\s*&lt;licenses&gt;.*&lt;/licenses&gt;"/>
                <oldest group="org.springframework" version="6.2.7"/>
                <oldest group="org.springframework.boot" version="3.5.0"/>
                <oldest group="org.springframework.integration" version="6.5.0"/>
                <oldest group="org.mongodb" version="5.4.0"/>
                <oldest group="org.slf4j" version="2.0.17"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Nothing that is published needs this POM. -->
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <inherited>false</inherited>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-deploy-plugin</artifactId>
        <inherited>false</inherited>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <parameters>true</parameters>
          <showWarnings>true</showWarnings>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- On unless -Dquick is given: formatting, static analysis, and the sources and Javadoc jars. -->
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <properties>
        <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.11.0</version>
            <configuration>
              <java>
                <includes>
                  <include>src/**/*.java</include>
                  <include>compatibility/*/src/**/*.java</include>
                </includes>
                <palantirJavaFormat>
                  <version>2.103.0</version>
                </palantirJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs>
                <!-- classfile: libraries mention annotations that they do not ship. try: scopes are opened for their effect. -->
                <arg>-Xlint:all,-processing,-classfile,-path,-try</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone.flags} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.exclusiveschedule</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone.flags} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=io.exclusiveschedule</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- mvn -Prelease deploy: the published modules, with sources and Javadoc, in the folder target/repository. -->
    <profile>
      <id>release</id>
      <distributionManagement>
        <repository>
          <id>folder</id>
          <url>file://${maven.multiModuleProjectDirectory}/target/repository</url>
        </repository>
      </distributionManagement>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
