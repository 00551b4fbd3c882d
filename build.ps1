<#
.SYNOPSIS
Sets up what is missing on Windows, then builds Hybridizer. `cmake --preset windows` works too, once the tools are there.
.DESCRIPTION
.\build.ps1 demo          build, then run example-project (on the CPU if there is no GPU)
.\build.ps1 install DIR   build, then install into DIR

The compiler and the libraries come from MSYS2, in MSYS2_ROOT or C:\msys64. A missing MSYS2 or .NET SDK comes from winget.
#>
param([Parameter(Mandatory)][ValidateSet('demo', 'install')][string]$Command, [string]$Directory)
$ErrorActionPreference = 'Stop'
if ($Command -eq 'install' -and -not $Directory) { throw 'install needs a folder' }

function Invoke-Program {
    $program, [string[]]$arguments = $args
    & $program @arguments
    if ($LASTEXITCODE -ne 0) { throw "'$args' failed with the status $LASTEXITCODE" }
}

$msys = if ($env:MSYS2_ROOT) { $env:MSYS2_ROOT } else { 'C:/msys64' }
if (-not (Test-Path "$msys/usr/bin/pacman.exe")) { Invoke-Program winget install --exact --id MSYS2.MSYS2 --location $msys }
$packages = 'gcc', 'cmake', 'ninja', 'expat', 'pcre2', 'zlib' | ForEach-Object { "mingw-w64-ucrt-x86_64-$_" }
Invoke-Program "$msys/usr/bin/pacman.exe" --sync --refresh --needed --noconfirm @packages
$env:PATH = "$msys/ucrt64/bin", $env:PATH, "$env:ProgramFiles/dotnet" -join [IO.Path]::PathSeparator
if (-not (Get-Command dotnet -ErrorAction Ignore) -or -not (dotnet --list-sdks)) {
    Invoke-Program winget install --exact --id Microsoft.DotNet.SDK.10
}

$build = "$PSScriptRoot/build"
Invoke-Program cmake -S $PSScriptRoot --preset windows
Invoke-Program cmake --build $build
if ($Command -eq 'install') {
    Invoke-Program cmake --install $build --prefix $Directory
    Write-Host "Installed. Put $Directory/bin and $msys/ucrt64/bin on PATH, then start with: hyb new hello"
    return
}

$demo = "$build/example-project"
Invoke-Program cmake -S "$PSScriptRoot/example-project" -B $demo -G Ninja '-DCMAKE_BUILD_TYPE=Release' `
    '-DCMAKE_C_COMPILER=gcc' '-DCMAKE_CXX_COMPILER=g++' "-DHybridizer_DIR=$build/lib/cmake/Hybridizer"
Invoke-Program cmake --build $demo
Push-Location $demo
try { 'mandelbrot', 'reduction', 'vector-add' | ForEach-Object { Invoke-Program "$demo/bin/$_" } } finally { Pop-Location }
