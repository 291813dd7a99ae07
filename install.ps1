<#
.SYNOPSIS
Installs the standalone codegraph binary on Windows. It needs no Node.
.PARAMETER Release
Download from this folder of release files. The default is this script's release.
.PARAMETER Build
Build the checkout that holds this script. This is the default in a checkout.
.PARAMETER NoPath
Leave the user's PATH alone.
.PARAMETER NoSetup
Do not run `codegraph install` at the end.
#>
param([string]$Release, [switch]$Build, [switch]$NoPath, [switch]$NoSetup)

# Under `irm | iex` this runs in the user's session: so it has a scope of its own, and throws instead of exiting.
& {
    $ErrorActionPreference = 'Stop'
    $ProgressPreference = 'SilentlyContinue' # The bar slows Windows PowerShell's downloads greatly.

    # The release workflow puts its own address here.
    $stampedRelease = ''

    function Get-Release([string]$Url, [string]$Stage) {
        # The first is set where a 32-bit shell runs on a 64-bit system.
        $processor = if ($env:PROCESSOR_ARCHITEW6432) { $env:PROCESSOR_ARCHITEW6432 } else { $env:PROCESSOR_ARCHITECTURE }
        $cpu = @{ AMD64 = 'x64'; ARM64 = 'arm64' }["$processor"]
        if (-not $cpu) { throw "There is no release for '$processor'. Run install.ps1 -Build in a checkout." }
        $archive = "codegraph-win32-$cpu.tar.gz"
        Write-Host "Downloading $Url/$archive"
        foreach ($name in 'SHA256SUMS', $archive) {
            try { Invoke-WebRequest -UseBasicParsing -Uri "$Url/$name" -OutFile (Join-Path $Stage $name) }
            catch { throw "Cannot download $Url/${name}: $($_.Exception.Message) Nothing was changed." }
        }
        $hash = (Get-FileHash -Algorithm SHA256 -LiteralPath (Join-Path $Stage $archive)).Hash
        if (@(Get-Content -LiteralPath (Join-Path $Stage 'SHA256SUMS')) -notcontains "$hash  $archive") {
            throw "$archive does not match its SHA-256 checksum. Nothing was changed."
        }
        # Relative names only: Git's tar takes a drive letter for a host.
        Push-Location -LiteralPath $Stage
        try {
            New-Item -ItemType Directory bin | Out-Null
            tar -xzf $archive -C bin codegraph.exe
        }
        finally { Pop-Location }
        if ($LASTEXITCODE) { throw "Cannot unpack $archive. Nothing was changed." }
    }

    function Build-Checkout([string]$Checkout, [string]$Stage) {
        if (-not $Checkout -or -not (Test-Path -LiteralPath (Join-Path $Checkout 'Cargo.toml'))) {
            throw "This script is not in a checkout. Give it a release's address with -Release URL."
        }
        if (-not (Get-Command cargo -ErrorAction SilentlyContinue)) {
            throw 'Building needs Rust (https://rustup.rs) and a C compiler.'
        }
        cargo install --locked --no-default-features --path $Checkout --root $Stage
        if ($LASTEXITCODE) { throw 'The build failed. Nothing was changed.' }
    }

    # A running program can be renamed, but not written over or deleted.
    function Move-IntoPlace([string]$From, [string]$To) {
        $aside = "$To.$([guid]::NewGuid()).old"
        if (Test-Path -LiteralPath $To) { Move-Item -LiteralPath $To $aside }
        try { Move-Item -LiteralPath $From $To }
        catch {
            if (Test-Path -LiteralPath $aside) { Move-Item -LiteralPath $aside $To }
            throw
        }
        Get-ChildItem -LiteralPath (Split-Path $To) -Filter '*.old' | Remove-Item -ErrorAction SilentlyContinue
    }

    function Add-ToPath([string]$Folder) {
        # Through the registry, since [Environment] would expand the user's %VARIABLES% for good.
        $key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
        $folders = @($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' | Where-Object { $_ })
        if ($folders -notcontains $Folder) {
            $key.SetValue('Path', ($folders + $Folder) -join ';', 'ExpandString')
            # Any change made this way tells running programs to read the environment again.
            [Environment]::SetEnvironmentVariable('CODEGRAPH_PATH_CHANGED', [NullString]::Value, 'User')
            Write-Host "Added $Folder to your PATH. Other terminals see that once they restart."
        }
        $key.Close()
        if (($env:Path -split ';') -notcontains $Folder) { $env:Path += ";$Folder" }
    }

    # `codegraph install` gives agents this path when the command is not on PATH.
    $root = Join-Path $env:LOCALAPPDATA 'codegraph'
    $folder = Join-Path $root 'bin'
    $binary = Join-Path $folder 'codegraph.exe'
    $stage = Join-Path $root "staging.$([guid]::NewGuid())"
    New-Item -ItemType Directory -Force $folder, $stage | Out-Null
    try {
        $url = if ($Build) { '' } elseif ($Release) { $Release.TrimEnd('/') } else { $stampedRelease }
        if ($url) { Get-Release $url $stage } else { Build-Checkout $PSScriptRoot $stage }
        $staged = Join-Path (Join-Path $stage 'bin') 'codegraph.exe'
        $version = & $staged --version
        if ($LASTEXITCODE) { throw 'The binary does not run here. Nothing was changed.' }
        Move-IntoPlace $staged $binary
    }
    finally { Remove-Item -LiteralPath $stage -Recurse -Force }
    Write-Host "Installed CodeGraph $version as $binary"

    if (-not $NoPath) { Add-ToPath $folder }
    if ($NoSetup -or [Console]::IsInputRedirected -or [Console]::IsOutputRedirected) {
        Write-Host "To set up your agents, run: $binary install"
    }
    else { & $binary install }
}
