<?php
$folder = getenv('SITE_FOLDER');
$config = [
    'db_dsnw' => "sqlite:///$folder/roundcube.db?mode=0640",
    'imap_host' => '127.0.0.1:' . getenv('IMAP_PORT'),
    'smtp_host' => '127.0.0.1:' . getenv('SMTP_PORT'),
    'smtp_user' => '',
    'smtp_pass' => '',
    'des_key' => 'made-up-key-of-24-chars.',
    'plugins' => [],
    'skin' => 'elastic',
    'mail_domain' => 'office.test',
    'temp_dir' => "$folder/uploads",
    'log_dir' => $folder,
    'enable_spellcheck' => false,
    'create_default_folders' => true,
];
