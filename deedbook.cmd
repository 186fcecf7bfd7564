@echo off
rem Runs Deedbook on Windows, from an unpacked archive or from a checkout.
rem A checkout is built once. After its sources change, delete apps\cli\target\deedbook.jar.
setlocal
set "DEEDBOOK_COMMAND=%~f0"
if not exist "%~dp0lib\build-id" goto checkout
"%~dp0runtime\bin\java.exe" "@%~dp0lib\jvm.options" %DEEDBOOK_JAVA_OPTS% -jar "%~dp0lib\deedbook.jar" %*
exit /b %ERRORLEVEL%

:checkout
if exist "%~dp0apps\cli\target\deedbook.jar" goto built
echo Building Deedbook; the first time takes about a minute. 1>&2
call "%~dp0mvnw.cmd" --quiet --batch-mode --file "%~dp0pom.xml" -Dmaven.test.skip --projects apps/cli --also-make package 1>&2 <nul
if errorlevel 1 exit /b 65

:built
set "DEEDBOOK_JAVA=java.exe"
if defined JAVA_HOME set "DEEDBOOK_JAVA=%JAVA_HOME%\bin\java.exe"
"%DEEDBOOK_JAVA%" "@%~dp0apps\cli\jvm.options" %DEEDBOOK_JAVA_OPTS% -jar "%~dp0apps\cli\target\deedbook.jar" %*
exit /b %ERRORLEVEL%
